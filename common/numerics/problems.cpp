#include "numerics/problems.hpp"

#include <cmath>
#include <numbers>

namespace stencil {

using std::numbers::pi;

Field<float> hot_box(const Grid& grid) {
  Field<float> u(grid, 1.0F);
  for_each_cell(grid.interior(), [&](int i, int j, int k) { u(i, j, k) = 0.0F; });
  return u;
}

SineProblem::SineProblem(int n) : n_(n) {
  for (int i = 0; i <= n + 1; ++i) {
    sine_.push_back(std::sin(pi * i * h()));
    cosine_.push_back(std::cos(pi * i * h()));
  }
}

// The rounding of each cell is divided by h^2, and the norm adds up n^3 of them. At n = 256 the
// residual stalls at 5e-7.
double SineProblem::residual_floor() const {
  return 5e-7 * std::pow(n_ / 256.0, 4);
}

void SineProblem::fill_plane(Quantity quantity, const Grid& grid, Int3 offset, int k,
                             std::span<double> plane) const {
  const Box unknowns{{1, 1, 1}, {n_ + 1, n_ + 1, n_ + 1}};
  const double factor = quantity == Quantity::forcing ? -3.0 * pi * pi : 1.0;
  for_each_cell(grid.box().layer_at(2, k), [&](int i, int j, int /*k*/) {
    const Int3 at{i + offset.x, j + offset.y, k + offset.z};
    const bool guessed = quantity == Quantity::first_guess && unknowns.contains(at.x, at.y, at.z);
    plane[grid.index(i, j, 0)] = guessed ? 0.0 : factor * sine_[at.x] * cosine_[at.y] * sine_[at.z];
  });
}

Field<double> folded_boundary(Int3 unknowns, const Grid& grid, Int3 offset) {
  // A cell gets the boundary value of each side that it touches, over the spacing squared.
  const auto from_sides = [](int along, int count_along, int across, int count_across) {
    const int sides = (across == 1 ? 1 : 0) + (across == count_across ? 1 : 0);
    return sides == 0 ? 0.0
                      : sides * std::sin(pi * along / (count_along + 2.0)) *
                            std::pow(count_across + 1.0, 2);
  };
  Field<double> b(grid);
  for_each_cell(grid.plane_interior(), [&](int i, int j, int k) {
    const int x = i + offset.x;
    const int y = j + offset.y;
    b(i, j, k) =
        from_sides(x, unknowns.x, y, unknowns.y) + from_sides(y, unknowns.y, x, unknowns.x);
  });
  return b;
}

double plane_norm(double sum_of_squares, Int3 unknowns) {
  const double cell_area = 1.0 / ((unknowns.x + 1.0) * (unknowns.y + 1.0));
  return std::sqrt(sum_of_squares * cell_area) / (static_cast<double>(unknowns.x) * unknowns.y);
}

}  // namespace stencil
