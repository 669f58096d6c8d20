#include "programs/laplace3d/laplace3d.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "gpu/buffer.hpp"
#include "numerics/gold.hpp"
#include "numerics/problems.hpp"
#include "programs/frame/output.hpp"

namespace stencil::programs {
namespace {

/// How far two fields are apart.
struct Difference {
  double rms = 0.0;
  double largest = 0.0;  ///< NaN if any cell is.
};

Difference difference(const Field<float>& a, const Field<float>& b) {
  Difference found;
  for_each_cell(a.grid.box(), [&](int i, int j, int k) {
    const double gap = std::abs(a(i, j, k) - b(i, j, k));
    found.rms += gap * gap;
    found.largest = gap > found.largest || std::isnan(gap) ? gap : found.largest;
  });
  found.rms = std::sqrt(found.rms / static_cast<double>(a.grid.box().cells()));
  return found;
}

void prepare_device(const Run& run, const LaplaceOptions& options) {
  int count = 0;
  run.collectively(bad_environment, [&] { count = count_devices(); });
  if (options.device >= count) {
    throw Stop(bad_usage, fmt::format("--device is {}, but the GPUs here are numbered 0 to {}",
                                      options.device, count - 1));
  }
  HIP_CHECK(hipSetDevice(options.device));

  const hipDeviceProp_t device = device_properties();
  const auto [bx, by] = options.kernel.block;
  if (bx * by > device.maxThreadsPerBlock) {
    throw Stop(bad_usage, fmt::format("--block {} {} makes {} threads, and a block has at most {}",
                                      bx, by, bx * by, device.maxThreadsPerBlock));
  }
  if (ceil_div(options.size.y, options.kernel.rows_per_block()) > device.maxGridSize[1] ||
      options.size.z > device.maxGridSize[2]) {
    throw Stop(bad_usage, fmt::format("the grid is too long: a launch has at most {} blocks along "
                                      "y and {} along z",
                                      device.maxGridSize[1], device.maxGridSize[2]));
  }
}

/// Sweeps a field in place. Returns the milliseconds of the sweeps alone.
using Solver = std::function<double(Field<float>& u, int sweeps, bool report)>;

Solver host_solver(Run& run, const Sweeps& sweep) {
  return [&run, sweep](Field<float>& u, int sweeps, bool) {
    Field<float> next(u.grid);
    const HostTimer timer;
    for (int done = 0; done < sweeps; ++done) {
      run.show_progress("sweep", done, sweeps);
      sweep(u.data(), next.data(), u.grid, 1);
      std::swap(u, next);
    }
    return timer.elapsed_ms();
  };
}

Solver device_solver(Run& run, const Sweeps& queue, int batch) {
  return [&run, queue, batch](Field<float>& host, int sweeps, bool report) {
    const Grid grid = host.grid;
    const DeviceBuffer<float> first(grid.size());
    const DeviceBuffer<float> second(grid.size());
    if (report) {
      // A warm-up, whose result is dropped: a whole batch, and the longest remainder.
      HIP_CHECK(hipMemset(first.data(), 0, first.bytes()));
      queue(first.data(), second.data(), grid, 2 * batch - 1);
    }

    StreamTimer timer(nullptr);
    float* u = first.data();
    HIP_CHECK(hipMemcpy(u, host.data(), first.bytes(), hipMemcpyHostToDevice));
    const double copy_in_ms = timer.elapsed_ms();

    timer.restart();
    for (int done = 0; done < sweeps; done += batch) {
      run.show_progress("sweep", done, sweeps);
      u = queue(u, u == first.data() ? second.data() : first.data(), grid,
                std::min(batch, sweeps - done));
    }
    const double sweeps_ms = timer.elapsed_ms();

    timer.restart();
    HIP_CHECK(hipMemcpy(host.data(), u, first.bytes(), hipMemcpyDeviceToHost));
    if (report) {
      run.print(fmt::format("copy in    {:10.3f} ms", copy_in_ms));
      run.print(fmt::format("copy out   {:10.3f} ms", timer.elapsed_ms()));
    }
    return sweeps_ms;
  };
}

/// The RMS change that each sweep makes, from a second run that is not timed.
std::vector<double> changes(const Solver& solve, Field<float> u, int sweeps) {
  std::vector<double> history;
  for (int done = 0; done < sweeps; ++done) {
    const Field<float> before = u;
    solve(u, 1, /*report=*/false);
    history.push_back(difference(u, before).rms);
  }
  return history;
}

Field<float> gold_result(Run& run, const Grid& grid, int sweeps) {
  Field<float> start = hot_box(grid);
  const HostTimer timer;
  Field<float> result = gold::jacobi(
      std::move(start), sweeps, [&](int done) { run.show_progress("gold sweep", done, sweeps); });
  run.print(fmt::format("CPU gold   {:10.3f} ms", timer.elapsed_ms()));
  return result;
}

}  // namespace

void laplace3d(Run& run, const LaplaceOptions& options) {
  const Grid grid = Grid::padded(options.size, 32);
  const double field_bytes = sizeof(float) * static_cast<double>(grid.plane()) * grid.nz;
  const LaplaceKernel& kernel = options.kernel;
  const auto [bx, by] = kernel.block;
  if (!kernel.on_host) {
    prepare_device(run, options);
  }
  const bool with_history = !run.options.history.empty() || !run.options.plot.empty();
  const int host_fields = with_history ? 4 : options.no_gold ? 2 : 3;
  run.require_memory(kernel.on_host ? 0.0 : 2 * field_bytes, host_fields * field_bytes);
  const Sweeps sweeps = kernel.load(run.module(kernel.lesson), kernel.block);
  const Solver solve =
      kernel.on_host ? host_solver(run, sweeps) : device_solver(run, sweeps, kernel.batch);

  run.print(fmt::format(
      "laplace3d: {}x{}x{} cells, {} sweeps, {}", grid.nx, grid.ny, grid.nz, options.sweeps,
      kernel.on_host
          ? "on the CPU"
          : fmt::format("{} kernel{}, on {}", kernel.name,
                        kernel.takes_block() ? fmt::format(" in {}x{} blocks", bx, by) : "",
                        describe_device())));
  Field<float> u = hot_box(grid);
  const double total_ms = solve(u, options.sweeps, /*report=*/true);
  const double ms_per_sweep = total_ms / options.sweeps;
  const double bandwidth = 2.0 * sizeof(float) * grid.box().cells() / (ms_per_sweep * 1e6);
  run.print(fmt::format("sweeps     {:10.3f} ms, {:.4f} ms each", total_ms, ms_per_sweep));
  run.print(fmt::format("bandwidth  {:10.4g} GB/s, effective", bandwidth));

  // Without the gold result, the field is compared with itself, which still finds a NaN.
  const Difference gap =
      options.no_gold ? difference(u, u) : difference(u, gold_result(run, grid, options.sweeps));
  if (!options.no_gold) {
    run.print(fmt::format("RMS difference from the gold result: {:.3e}", gap.rms));
  }

  write_json(run,
             {{"kernel", std::string(kernel.name)},
              {"sweeps", options.sweeps},
              {"rms_error", options.no_gold ? std::numeric_limits<double>::quiet_NaN() : gap.rms},
              {"ms_per_sweep", ms_per_sweep},
              {"bandwidth_gbs", bandwidth}});
  const auto spacing = [](int cells) { return 1.0 / std::max(cells - 1, 1); };
  const Lattice lattice{options.size, {}, {spacing(grid.nx), spacing(grid.ny), spacing(grid.nz)}};
  const FieldShare<float> share{u.data(), grid, grid.box(), {}};
  write_vtk(run, lattice, share);
  if (with_history) {
    const std::vector<double> history = changes(solve, hot_box(grid), options.sweeps);
    write_history(run, history, 1);
    write_plot(run, lattice, share, {.values = history, .name = "RMS change", .unit = "sweep"});
  }
  if (std::isnan(gap.largest)) {
    throw Stop(wrong_result, "the result holds a NaN");
  }
  if (gap.largest > 1e-4) {
    throw Stop(wrong_result,
               fmt::format("the result disagrees with the gold one, by up to {:.3e}", gap.largest));
  }
}

}  // namespace stencil::programs
