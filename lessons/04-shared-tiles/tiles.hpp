/// @file
/// Lesson 04: the functions to write, and the tile that they work on.
#pragma once

#include <hip/hip_runtime.h>

#include "gpu/check.hpp"
#include "numerics/grid.hpp"

namespace shared_tiles {

using stencil::ceil_div;
using stencil::Grid;

/// A view of shared memory as one plane of a block's cells, with a halo of one cell around it.
struct Tile {
  float* cells;
  int width;  ///< The block's threads along x, plus 2.

  /// The cell of thread (x, y). The halo is at -1 and at the block's size; corners are not used.
  __host__ __device__ constexpr float& operator()(int x, int y) const {
    return cells[(y + 1) * width + x + 1];
  }
};

/// Supplied, to try load_tile: `shifted` gets each cell's neighbour at (i + dx, j + dy, k), read
/// from the tile. Cells that have no such neighbour keep their own value.
void shift_through_tile(const float* u, float* shifted, Grid grid, int dx, int dy);

/// Queues one Jacobi sweep in which a block does one plane, with x and y neighbours from its tile.
void sweep_planes(const float* u, float* u_new, Grid grid);

/// Queues one Jacobi sweep in which a block marches through planes, and loads each only once.
void sweep_marching(const float* u, float* u_new, Grid grid);

/// The same, in blocks of `block.x` by `block.y` threads, with a tile that is sized at the launch.
void sweep(const float* u, float* u_new, Grid grid, dim3 block);

}  // namespace shared_tiles
