/// @file
/// The 2D problem of the stream-overlap lesson.
#pragma once

#include "numerics/grid.hpp"

namespace stencil {

/// The equation A u = b on one rank, where A is the five-point negative Laplacian. All three fields
/// are single planes (nz is 1) with a ring of ghost cells, which is zero on the outer boundary.
struct PlaneSystem {
  double* u = nullptr;
  const double* b = nullptr;
  double* r = nullptr;  ///< The residual b - A u. Its ghost cells and padding stay zero.
  Grid grid;
  double dx = 0.0;
  double dy = 0.0;

  /// The cells that this rank updates.
  STENCIL_HOST_DEVICE constexpr Box unknowns() const { return grid.plane_interior(); }
};

}  // namespace stencil
