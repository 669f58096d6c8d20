/// @file
/// Boxes of cells and their faces. Kernels may call the constexpr functions too.
#pragma once

#include <array>
#include <cstddef>

#include "numerics/host_device.hpp"

namespace stencil {

/// A cell's indices, or a count of cells along each axis.
struct Int3 {
  int x = 0;
  int y = 0;
  int z = 0;

  /// The component along `axis`: 0 is x, 1 is y and 2 is z.
  STENCIL_HOST_DEVICE constexpr int& operator[](int axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  /// @copydoc operator[]
  STENCIL_HOST_DEVICE constexpr int operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  constexpr bool operator==(const Int3&) const = default;
};

/// A side of a box. The values count from 0, so a face can index an array or be a message tag.
enum Face : int { x_minus, x_plus, y_minus, y_plus, z_minus, z_plus };

inline constexpr std::array<Face, 6> all_faces{x_minus, x_plus, y_minus, y_plus, z_minus, z_plus};

/// The axis that `face` is perpendicular to.
STENCIL_HOST_DEVICE constexpr int axis_of(Face face) {
  return face / 2;
}

/// Whether `face` lies at the upper end of its axis.
STENCIL_HOST_DEVICE constexpr bool is_upper(Face face) {
  return face % 2 == 1;
}

/// The face across the box, which is also the face by which the neighbour touches this one.
STENCIL_HOST_DEVICE constexpr Face opposite(Face face) {
  return static_cast<Face>(face ^ 1);
}

/// The cells from `begin` up to, but not including, `end`.
struct Box {
  Int3 begin;
  Int3 end;

  /// The count of cells along each axis.
  STENCIL_HOST_DEVICE constexpr Int3 extent() const {
    return {end.x - begin.x, end.y - begin.y, end.z - begin.z};
  }

  STENCIL_HOST_DEVICE constexpr bool empty() const {
    return end.x <= begin.x || end.y <= begin.y || end.z <= begin.z;
  }

  STENCIL_HOST_DEVICE constexpr std::size_t cells() const {
    const Int3 n = extent();
    return empty() ? 0 : static_cast<std::size_t>(n.x) * n.y * n.z;
  }

  STENCIL_HOST_DEVICE constexpr bool contains(int i, int j, int k) const {
    return begin.x <= i && i < end.x && begin.y <= j && j < end.y && begin.z <= k && k < end.z;
  }

  /// The outermost layer of cells inside `face`.
  STENCIL_HOST_DEVICE constexpr Box layer_inside(Face face) const {
    const int axis = axis_of(face);
    return layer_at(axis, is_upper(face) ? end[axis] - 1 : begin[axis]);
  }

  /// The layer of cells just outside `face`: the ghost cells, if the box is a rank's own cells.
  STENCIL_HOST_DEVICE constexpr Box layer_outside(Face face) const {
    const int axis = axis_of(face);
    return layer_at(axis, is_upper(face) ? end[axis] : begin[axis] - 1);
  }

  /// The box, cut down to the one position `index` along `axis`.
  STENCIL_HOST_DEVICE constexpr Box layer_at(int axis, int index) const {
    Box layer = *this;
    layer.begin[axis] = index;
    layer.end[axis] = index + 1;
    return layer;
  }
};

/// Calls `visit(i, j, k)` on the host for every cell of `box`, with i changing fastest.
template <class Visit>
void for_each_cell(const Box& box, Visit visit) {
  for (int k = box.begin.z; k < box.end.z; ++k) {
    for (int j = box.begin.y; j < box.end.y; ++j) {
      for (int i = box.begin.x; i < box.end.x; ++i) {
        visit(i, j, k);
      }
    }
  }
}

}  // namespace stencil
