/// @file
/// Jacobi iteration in 2D, with the halo exchange hidden behind the interior.
#pragma once

#include <optional>

#include "numerics/box.hpp"
#include "programs/frame/run.hpp"

namespace stencil::programs {

/// The command line of jacobi2d.
struct JacobiOptions {
  std::optional<Int3> ranks;
  Int3 mesh;  ///< The unknowns of each rank.
  int max_iterations = 1000;
  double tolerance = 1e-5;
  bool no_overlap = false;
  bool gpu_aware = false;
};

void jacobi2d(Run& run, const JacobiOptions& options);

}  // namespace stencil::programs
