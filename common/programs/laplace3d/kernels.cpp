#include "programs/laplace3d/kernels.hpp"

#include <utility>

#include "cpu_gold.hpp"
#include "naive_kernel.hpp"
#include "roofline.hpp"
#include "temporal.hpp"

namespace stencil::programs {
namespace {

Sweeps one_by_one(const std::function<void(const float*, float*, Grid)>& sweep) {
  return [sweep](float* u, float* scratch, Grid grid, int sweeps) {
    for (int done = 0; done < sweeps; ++done) {
      sweep(u, scratch, grid);
      std::swap(u, scratch);
    }
    return u;
  };
}

Sweeps cpu_sweeps(const Module& module, BlockShape /*block*/) {
  return one_by_one(LAB_FUNCTION(module, cpu_gold::sweep));
}

/// Lessons 03 and 04 declare their sweep as lesson 02 does.
Sweeps sweeps_in_blocks(const Module& module, BlockShape shape) {
  return one_by_one(
      [block = dim3(shape[0], shape[1]), sweep = LAB_FUNCTION(module, naive_kernel::sweep)](
          const float* u, float* u_new, Grid grid) { sweep(u, u_new, grid, block); });
}

Sweeps roofline_sweeps(const Module& module, BlockShape /*block*/) {
  return one_by_one(LAB_FUNCTION(module, roofline::sweep_float));
}

Sweeps temporal_sweeps(const Module& module, BlockShape /*block*/) {
  return LAB_FUNCTION(module, temporal_blocking::solve_float);
}

}  // namespace

std::span<const LaplaceKernel> laplace_kernels() {
  static constexpr std::array kernels{
      LaplaceKernel{.name = "cpu", .lesson = "01-cpu-gold", .load = cpu_sweeps, .on_host = true},
      LaplaceKernel{"naive", "02-naive-kernel", sweeps_in_blocks, {16, 16}},
      LaplaceKernel{"coalesced", "03-coalescing", sweeps_in_blocks, {64, 4}},
      LaplaceKernel{"tiled", "04-shared-tiles", sweeps_in_blocks, {64, 4}},
      LaplaceKernel{
          .name = "roofline", .lesson = "12-roofline", .load = roofline_sweeps, .own_rows = 4},
      // Its tiles are taller, but the sweeps that are left over go to lesson 12.
      LaplaceKernel{.name = "temporal",
                    .lesson = "13-temporal-blocking",
                    .load = temporal_sweeps,
                    .own_rows = 4,
                    .batch = temporal_blocking::depth},
  };
  return kernels;
}

}  // namespace stencil::programs
