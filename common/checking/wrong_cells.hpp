/// @file
/// A failure that knows where its wrong cells lie, so that `lab` can draw them.
#pragma once

#include "checking/task.hpp"
#include "numerics/grid.hpp"

namespace stencil::checking {

/// A failure that also says where a field is wrong.
struct WrongCells : Failure {
  std::string map;  ///< The `map` of a verdict in docs/architecture.md.
};

/// The map of `wrong`, whose cells are in the order of memory. It is empty if it would be huge.
inline std::string map_of(const Grid& grid, const std::vector<Int3>& wrong) {
  const Grid packed = Grid::padded(grid.box().end, 1);
  std::string map = fmt::format("{} {} {}", grid.nx, grid.ny, grid.nz);
  const auto place = [&](std::size_t n) {
    return packed.index(wrong[n].x, wrong[n].y, wrong[n].z);
  };
  for (std::size_t first = 0, end = 0; first < wrong.size(); first = end) {
    while (end < wrong.size() && place(end) - place(first) == end - first) {
      ++end;
    }
    map += fmt::format(" {} {}", place(first), end - first);
  }
  return map.size() < (1U << 20U) ? map : "";
}

}  // namespace stencil::checking
