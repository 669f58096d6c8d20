/// @file
/// Jacobi sweeps of the Laplace equation in a box whose walls are at 1.
#pragma once

#include "numerics/box.hpp"
#include "programs/frame/run.hpp"
#include "programs/laplace3d/kernels.hpp"

namespace stencil::programs {

/// The command line of laplace3d.
struct LaplaceOptions {
  Int3 size;
  int sweeps = 20;
  LaplaceKernel kernel{};
  int device = 0;
  bool no_gold = false;
};

void laplace3d(Run& run, const LaplaceOptions& options);

}  // namespace stencil::programs
