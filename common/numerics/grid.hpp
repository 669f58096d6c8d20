/// @file
/// How the cells of a 3D field lie in memory.
#pragma once

#include <cstddef>

#include "numerics/box.hpp"

namespace stencil {

/// `count / group`, rounded up: the blocks that cover `count` cells with `group` threads each.
template <class Count, class Group>
STENCIL_HOST_DEVICE constexpr Count ceil_div(Count count, Group group) {
  return (count + static_cast<Count>(group) - 1) / static_cast<Count>(group);
}

/// The shape of a field, with its boundary or ghost cells. Cells that differ by one in i are next
/// to each other in memory. Rows may be padded at their end; the padding holds no meaningful value.
struct Grid {
  int nx = 0;
  int ny = 0;
  int nz = 0;
  int pitch = 0;  ///< The elements from the start of one row to the next; at least nx.

  /// A grid whose pitch is the next multiple of `alignment` elements.
  STENCIL_HOST_DEVICE static constexpr Grid padded(Int3 cells, int alignment) {
    return {cells.x, cells.y, cells.z, ceil_div(cells.x, alignment) * alignment};
  }

  /// The elements from one plane to the next. It is 64 bits wide, since fields outgrow an int.
  STENCIL_HOST_DEVICE constexpr std::size_t plane() const {
    return static_cast<std::size_t>(pitch) * ny;
  }

  /// The elements to allocate, padding included.
  STENCIL_HOST_DEVICE constexpr std::size_t size() const { return plane() * nz; }

  /// Where cell (i, j, k) lies.
  STENCIL_HOST_DEVICE constexpr std::size_t index(int i, int j, int k) const {
    return k * plane() + static_cast<std::size_t>(j) * pitch + i;
  }

  /// All cells.
  STENCIL_HOST_DEVICE constexpr Box box() const { return {{0, 0, 0}, {nx, ny, nz}}; }

  /// The cells that have all six neighbours.
  STENCIL_HOST_DEVICE constexpr Box interior() const {
    return {{1, 1, 1}, {nx - 1, ny - 1, nz - 1}};
  }

  /// The cells of a single plane (nz is 1) that have all four neighbours in it.
  STENCIL_HOST_DEVICE constexpr Box plane_interior() const { return interior().layer_at(2, 0); }
};

}  // namespace stencil
