#include "checking/bench/bench.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "checking/bench/plain.hpp"
#include "checking/task.hpp"
#include "emulator/inspect.hpp"
#include "gpu/device.hpp"
#include "support/files.hpp"

namespace stencil::checking {
namespace {

constexpr int wrong_code = 1;
constexpr int bad_usage = 2;
constexpr int bad_environment = 3;

/// For one module in one benchmark. Code that passed its checks may still hang on a large grid.
constexpr unsigned time_limit_seconds = 300;

using emulator::Counters;
constexpr std::array<std::pair<const char*, std::uint64_t Counters::*>, 12> named_counters{{
    {"global_loads", &Counters::global_loads},
    {"global_stores", &Counters::global_stores},
    {"bytes_loaded", &Counters::bytes_loaded},
    {"bytes_stored", &Counters::bytes_stored},
    {"load_sectors", &Counters::load_sectors},
    {"store_sectors", &Counters::store_sectors},
    {"shared_loads", &Counters::shared_loads},
    {"shared_stores", &Counters::shared_stores},
    {"bank_conflicts", &Counters::bank_conflicts},
    {"barriers", &Counters::barriers},
    {"shuffles", &Counters::shuffles},
    {"atomics", &Counters::atomics},
}};

/// A number for each rank's GPU. Device numbers will not do: a batch system may call each of them
/// 0.
std::vector<double> gpus_by_rank(const Session& session) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const hipDeviceProp_t gpu = device_properties();
  const std::string place =
      fmt::format("{} {}:{}:{}", host.data(), gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID);
  std::vector<double> gpus(session.size());
  gpus[session.rank()] = static_cast<double>(std::hash<std::string>()(place));
  session.sum(gpus);
  return gpus;
}

}  // namespace

Bench::Bench(const performance::Job& job, const Files& files, const Session& session)
    : job_(job), files_(files), session_(session), report_{.figures = {job.lesson}} {}

void Bench::run(const std::vector<Benchmark>& benchmarks) try {
  start();
  for (const Benchmark& benchmark : benchmarks) {
    if (std::ranges::find_first_of(benchmark.kinds, job_.kinds) != benchmark.kinds.end()) {
      benchmark.run(*this);
    }
  }
  report_.exit_code = 0;
  save();
} catch (const Failure& failure) {
  fail(wrong_code, failure.message);
} catch (const BadJob& error) {
  fail(bad_usage, error.what());
} catch (const std::exception& error) {
  fail(report_.stage.empty() ? bad_environment : wrong_code, error.what());
}

void Bench::start() {
  session_.expect_size(std::max(job_.ranks, 1));
  session_.select_device();
  if (job_.gpu_aware && !mpi_is_gpu_aware()) {
    throw std::runtime_error("--gpu-aware was given, but this MPI does not take device pointers");
  }
  const std::vector<double> gpus = gpus_by_rank(session_);
  gpus_ = static_cast<int>(std::set(gpus.begin(), gpus.end()).size());
  ranks_on_gpu_ = static_cast<int>(std::ranges::count(gpus, gpus[session_.rank()]));
  if constexpr (on_emulator) {
    emulator::set_warp_size(32);
  }
}

void Bench::save() const {
  if (session_.rank() != 0) {
    return;
  }
  try {
    write_file(files_.report, to_json(report_));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    fs::remove(files_.report);  // Or the code that it names would get the blame.
    session_.abort(bad_environment);
  }
}

void Bench::fail(int exit_code, const std::string& error) {
  report_.exit_code = exit_code;
  report_.error = error;
  save();
  if (session_.rank() != 0) {
    sleep(2);  // If rank 0 has the same failure, it must get to report it.
    fmt::print(stderr, "rank {}: {}\n", session_.rank(), error);
  }
  session_.abort(exit_code);
}

const Module& Bench::reference(const std::string& lesson) {
  const std::string file = files_.references + "/" + lesson + ".so";
  return modules_.try_emplace(file, file).first->second;
}

bool Bench::has_room(double bytes) const {
  std::size_t free = 0;
  std::size_t total = 0;
  HIP_CHECK(hipMemGetInfo(&free, &total));
  constexpr double margin = 1.05;  // For halo buffers and the runtime's own needs.
  return session_.max(margin * bytes * ranks_on_gpu_ - static_cast<double>(free)) <= 0.0;
}

void Bench::require_room(double bytes, int size) const {
  if (!has_room(bytes)) {
    throw BadJob(fmt::format(
        "size {} needs {:.1f} GB on the GPU, which is more than is free; choose a smaller size",
        size, bytes * ranks_on_gpu_ / 1e9));
  }
}

void Bench::with_each_module(const std::string& stage,
                             const std::function<void(const Module&, bool)>& trial) {
  const auto attempt = [&](const Module& module, bool is_yours) {
    report_.stage = stage;
    report_.is_yours = is_yours;
    save();
    alarm(time_limit_seconds);
    const std::uint64_t errors = diagnostics::error_count();
    trial(module, is_yours);
    HIP_CHECK(hipDeviceSynchronize());
    expect(diagnostics::error_count() == errors, "the values are right, but the code has a fault");
    alarm(0);
    report_.stage.clear();
    save();
  };
  attempt(reference(job_.lesson), false);
  if (!files_.yours.empty()) {
    attempt(modules_.try_emplace(files_.yours, files_.yours).first->second, true);
  }
}

void Bench::add_rung(Rung rung, const std::function<Figures(const Module&)>& trial) {
  rung.ranks = session_.size();
  rung.gpus = gpus_;
  with_each_module(fmt::format("{} at size {}", rung.name, rung.size),
                   [&](const Module& module, bool is_yours) {
                     (is_yours ? rung.yours.emplace() : rung.reference) = trial(module);
                   });
  report_.figures.rungs.push_back(rung);
}

void Bench::add_overlap(const performance::Overlap& overlap) {
  if (job_.timed) {
    report_.figures.overlap.push_back(overlap);
  } else {
    report_.figures.has_untimed_overlap = true;
  }
}

// Nothing waits between the calls, so the GPU has the next launch before it ends the last.
Timing Bench::time_with_events(hipStream_t stream, const std::function<void()>& work, int units,
                               const std::function<void()>& prepare) {
  const std::vector<std::array<Event, 2>> marks(warm_ups + samples);
  for (const auto& [start, stop] : marks) {
    if (prepare) {
      prepare();
    }
    HIP_CHECK(hipEventRecord(start, stream));
    work();
    HIP_CHECK(hipEventRecord(stop, stream));
  }
  HIP_CHECK(hipDeviceSynchronize());
  std::vector<double> times;
  for (std::size_t n = warm_ups; n < marks.size(); ++n) {
    float ms = 0.0F;
    HIP_CHECK(hipEventElapsedTime(&ms, marks[n][0], marks[n][1]));
    times.push_back(static_cast<double>(ms) / units);
  }
  return performance::summarise(times);
}

template <class T>
std::optional<Timing> Bench::time_copy(int size) const {
  if (!job_.timed || session_.size() > 1) {
    return std::nullopt;
  }
  const Grid grid{size, size, size, size};
  const DeviceBuffer<T> from(grid.size());
  const DeviceBuffer<T> to(grid.size());
  plain::fill_random(from.data(), grid, 0);
  return time_with_events(nullptr, [&] {
    HIP_CHECK(hipMemcpyAsync(to.data(), from.data(), to.bytes(), hipMemcpyDeviceToDevice, nullptr));
  });
}

void Bench::start_counting() const {
  if constexpr (on_emulator) {
    if (!job_.timed) {
      emulator::start_recording();
    }
  }
}

Figures Bench::stop_counting(double updates) const {
  Figures figures;
  if constexpr (on_emulator) {
    if (!job_.timed) {
      for (const emulator::Operation& operation : emulator::stop_recording()) {
        for (const auto& [name, counter] : named_counters) {
          figures.counters[name] += static_cast<double>(operation.counters.*counter) / updates;
        }
      }
    }
  }
  return figures;
}

template <class T>
void Bench::expect_same(const T* got, const T* want, const Grid& grid, const Box& cells) const {
  const auto [count, cell] = plain::compare(got, want, grid, cells);
  std::optional<std::string> fault;
  if (count > 0) {
    fault = fmt::format("{} of {} cells are wrong, among them ({},{},{})", count, cells.cells(),
                        cell.x, cell.y, cell.z);
  }
  if (const auto first = session_.first_of(fault)) {
    throw Failure{*first};
  }
}

template std::optional<Timing> Bench::time_copy<float>(int) const;
template std::optional<Timing> Bench::time_copy<double>(int) const;
template void Bench::expect_same(const float*, const float*, const Grid&, const Box&) const;
template void Bench::expect_same(const double*, const double*, const Grid&, const Box&) const;

}  // namespace stencil::checking
