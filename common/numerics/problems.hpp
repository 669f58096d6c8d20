/// @file
/// The data of the problems that the three programs solve.
#pragma once

#include <span>
#include <vector>

#include "numerics/field.hpp"

namespace stencil {

/// The start of laplace3d: 1 on the boundary and 0 inside.
Field<float> hot_box(const Grid& grid);

/// The problem of sor3d on n^3 unknowns, whose solution is sin(pi x) cos(pi y) sin(pi z).
class SineProblem {
 public:
  /// The fields that fill_plane() can make.
  enum class Quantity { first_guess, forcing, solution };

  explicit SineProblem(int n);

  double h() const { return 1.0 / (n_ + 1.0); }

  /// The residual below which rounding lets no solver go.
  double residual_floor() const;

  /// Fills `plane` with local plane `k` of a field whose cell (0, 0, 0) is global cell `offset`.
  void fill_plane(Quantity quantity, const Grid& grid, Int3 offset, int k,
                  std::span<double> plane) const;

 private:
  int n_;
  std::vector<double> sine_;
  std::vector<double> cosine_;
};

/// The right-hand side of jacobi2d on one rank's `grid`: the boundary values, folded into the
/// unknowns next to them. `unknowns` counts those of all ranks.
Field<double> folded_boundary(Int3 unknowns, const Grid& grid, Int3 offset);

/// The norm that jacobi2d reports, from the sum of all squared residuals.
double plane_norm(double sum_of_squares, Int3 unknowns);

}  // namespace stencil
