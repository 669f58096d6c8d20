// What checkers ask: the counters, and why two operations cannot overlap.
#include <hip/hip_runtime.h>

#include <string>

#include "emulator/inspect.hpp"
#include "emulator/mpi_hooks.hpp"
#include "scenario.hpp"

namespace {

using namespace scenario;
using namespace hip_emulator;

template <class T>
__global__ void gather(const T* in, T* out, size_t stride) {
  out[threadIdx.x] = in[threadIdx.x * stride];
}

template <class Issue>
Operation record(Issue issue) {
  start_recording();
  issue();
  return stop_recording().at(0);
}

template <class T>
void expect_whole_accesses() {
  const Array<T> in(1, T{});
  const Array<T> out(1);
  const Counters counters = record([&] { gather<T><<<1, 1>>>(in, out, 1); }).counters;
  CHECK(counters.global_loads == 1 && counters.bytes_loaded == sizeof(T));
  CHECK(counters.global_stores == 1 && counters.bytes_stored == sizeof(T));
}

// If a compiler stops calling a hook, or splits or drops an access, this notices.
SCENARIO(the_hooks_fire_for_every_width) {
  expect_whole_accesses<char>();
  expect_whole_accesses<short>();
  expect_whole_accesses<float>();
  expect_whole_accesses<double>();
  expect_whole_accesses<float3>();
  expect_whole_accesses<double2>();
  expect_whole_accesses<double4>();
  const PinnedArray<int> host(1);
  const std::uint64_t before = watched_accesses();
  host.get()[0] = 1;
  CHECK(watched_accesses() > before);
}

__device__ float sum_of(float4 v) {
  return v.x + v.y + v.z + v.w;
}

__global__ void work_on_vectors(const float4* in, float4* out) {
  const float4 a = in[0];
  out[0] = make_float4(a.y, a.x, sum_of(in[1]), a.w);
  float4 b = a * 2;
  b.x = a.z;
  out[1] = b;
}

SCENARIO(vectors_are_loaded_and_stored_whole) {
  const Array<float4> cells(4, {});
  const Counters counters = record([&] { work_on_vectors<<<1, 1>>>(cells, cells + 2); }).counters;
  CHECK(counters.global_loads == 2 && counters.bytes_loaded == 32);
  CHECK(counters.global_stores == 2 && counters.bytes_stored == 32);
}

SCENARIO(sectors_show_coalescing) {
  const Array<double> in(512, 0);
  const Array<double> out(64);
  const auto at_stride = [&](int stride) {
    return record([&] { gather<double><<<1, 64>>>(in, out, stride); });
  };
  CHECK(at_stride(1).counters.load_sectors == 16 && at_stride(8).counters.load_sectors == 64);
  CHECK(at_stride(0).counters.load_sectors == 64U / warpSize);
  const Operation launch = at_stride(8);
  CHECK(launch.name == "gather" && launch.blocks == 1 && launch.threads_per_block == 64);
  CHECK(launch.counters.store_sectors == 16 && launch.written.size() == 1);
  CHECK(launch.written.at(0).allocation == out && launch.written.at(0).bytes == 512);
}

template <class T>
__global__ void use_banks(int stride, T* sum) {
  __shared__ T cells[32 * 33];
  cells[threadIdx.x * stride] = 1;
  __syncthreads();
  atomicAdd(sum, __shfl(cells[0], 0));
}

template <class T>
Counters banks_at_stride(int stride) {
  const Array<T> sum(1, 0);
  return record([&] { use_banks<T><<<2, 32>>>(stride, sum); }).counters;
}

SCENARIO(shared_memory_has_32_banks) {
  const Counters counters = banks_at_stride<float>(32);
  CHECK(counters.bank_conflicts == 62 && counters.global_loads == 0);
  CHECK(counters.shared_stores == 64 && counters.shared_loads == 64);
  CHECK(counters.barriers == 2 && counters.shuffles == 64 && counters.atomics == 64);
  CHECK(banks_at_stride<float>(33).bank_conflicts == 0 &&
        banks_at_stride<float>(2).bank_conflicts == 2);
  CHECK(banks_at_stride<double>(1).bank_conflicts == 0);
}

__global__ void interior() {}

/// Says whether the first and the last recorded operation are ordered by the call on `line`.
bool blames(int line, const std::string& words) {
  const std::vector<Operation> operations = stop_recording();
  const auto note = why_ordered(operations.back(), operations.front());
  return note && note->where.line == line && note->message.find(words) != std::string::npos;
}

SCENARIO(overlap_is_seen_and_its_loss_is_explained) {
  const Array<char> device(8, 0);
  const PinnedArray<char> host(8);
  const Stream compute;
  const Stream data;
  const auto begin = [&] {
    start_recording();
    interior<<<1, 1, 0, compute>>>();
  };

  begin();
  hipMemcpyAsync(host, device, 8, hipMemcpyDeviceToHost, data);
  hipStreamSynchronize(data);
  record_mpi_wait("MPI_Waitall");
  const std::vector<Operation> all = stop_recording();
  CHECK(all.size() == 3 && all[1].kind == Operation::Kind::download && all[1].bytes == 8);
  CHECK(!why_ordered(all[0], all[1]) && !why_ordered(all[0], all[2]));
  CHECK(!host_has_waited_for(all[0]) && host_has_waited_for(all[1]));

  begin();
  hipMemsetAsync(device, 0, 8, compute);
  CHECK(blames(__LINE__ - 1, "is on the same stream as the kernel interior"));

  begin();
  hipDeviceSynchronize();
  hipStreamSynchronize(compute);
  record_mpi_wait("MPI_Waitall");
  CHECK(blames(__LINE__ - 3, "hipDeviceSynchronize makes the host wait for the kernel"));

  begin();
  hipStreamWaitEvent(data, Event(compute));
  hipStreamSynchronize(data);
  record_mpi_wait("MPI_Waitall");
  CHECK(blames(__LINE__ - 3, "hipStreamWaitEvent makes its stream wait"));

  start_recording();
  interior<<<1, 1, 0, Stream(hipStreamDefault)>>>();
  hipMemcpyAsync(host, device, 8, hipMemcpyDeviceToHost);
  CHECK(blames(__LINE__ - 1, "the null stream"));

  char pageable[8];
  start_recording();
  hipMemcpyAsync(pageable, device, 8, hipMemcpyDeviceToHost, data);  // warning pageable-copy
  interior<<<1, 1, 0, compute>>>();
  CHECK(blames(__LINE__ - 2, "uses pageable memory"));

  start_recording();
  record_mpi_wait("MPI_Waitall");
  interior<<<1, 1, 0, compute>>>();
  CHECK(blames(__LINE__ - 1, "the launch of interior is issued only after"));
}

}  // namespace
