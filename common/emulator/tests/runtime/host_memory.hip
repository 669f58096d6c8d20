// Blocks from malloc and new, and the C library's calls on memory that HIP knows.
#include <hip/hip_runtime.h>

#include <memory>
#include <vector>

#include "scenario.hpp"

namespace {

using namespace scenario;

SCENARIO(a_copy_overruns_a_block_from_malloc) {
  const Array<float> u(100, 1);
  void* const host = malloc(100);             // note: its 100 bytes were allocated here
  hipMemcpy(host, u, 400, hipMemcpyDefault);  // error out-of-bounds: the buffer has 100 bytes
  free(host);
}

SCENARIO(a_copy_overruns_the_rest_of_an_array_from_new) {
  const Array<float> u(8);
  const float* const host = new float[10]();
  CHECK(hipMemcpy(u, host + 2, 32, hipMemcpyDefault) == hipSuccess);
  hipMemcpy(u, host + 3, 32, hipMemcpyDefault);  // error out-of-bounds: byte 12 of a host buffer
  delete[] host;
}

SCENARIO(a_block_that_has_grown_is_large_enough) {
  const Array<float> u(6, 1);
  void* const host = realloc(calloc(1, 4), 24);
  CHECK(hipMemcpy(host, u, 24, hipMemcpyDefault) == hipSuccess);
  free(host);
}

SCENARIO(memory_from_hip_goes_to_free_and_delete) {
  const Array<float> u(8);
  const PinnedArray<float> staged(8);
  free(u);                // error wrong-memory-space: free is given a device buffer
  delete[] staged.get();  // error wrong-memory-space: delete is given a pinned buffer
}

SCENARIO(an_allocation_is_stored_in_device_memory) {
  const Array<float*> rows(1);
  hipMalloc(&rows[0], 32);  // error wrong-memory-space: the host writes byte 0 of a device buffer
  hipFree(rows.fetch(0));
}

SCENARIO(the_c_library_uses_a_download_too_early) {
  const Array<char> u(8, 1);
  const PinnedArray<char> staged(8);
  FILE* const file = tmpfile();
  hipMemcpyAsync(staged, u, 8, hipMemcpyDefault);
  CHECK(fwrite(staged, 1, 8, file) == 8);     // error missing-sync: the host reads
  CHECK(memcmp(staged, "abcdefgh", 8) != 0);  // error missing-sync: the host reads
  rewind(file);
  CHECK(fread(staged, 1, 8, file) == 8);  // error missing-sync: the host writes
  fclose(file);
}

__global__ void make_row(int** row) {
  *row = new int[4]{1, 2, 3, 4};
}

__global__ void use_row(int** row, int* result) {
  *result = ++(*row)[3];
  delete[] * row;
}

SCENARIO(a_kernel_uses_what_another_got_from_new) {
  const Array<int*> row(1);
  const Array<int> result(1);
  make_row<<<1, 1>>>(row);
  use_row<<<1, 1>>>(row, result);
  CHECK(result.fetch(0) == 5);
}

}  // namespace
