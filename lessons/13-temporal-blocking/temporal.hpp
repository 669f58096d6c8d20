/// @file
/// Lesson 13: the functions to write, and the parts of a tile.
///
/// Every array starts at a multiple of 256 bytes. The padding at the end of a row may be read and
/// overwritten, but holds no meaningful value.
#pragma once

#include <hip/hip_runtime.h>

#include "roofline.hpp"

namespace temporal_blocking {

using namespace stencil;

/// The sweeps in one pass over memory, and so the width of a tile's rim.
inline constexpr int depth = 4;

/// The threads of a block. A row of them never straddles two warps, of 32 or of 64 lanes.
inline constexpr int threads_x = 16;
inline constexpr int threads_y = 32;  ///< @copydoc threads_x

/// All threads of a block.
inline constexpr int threads = threads_x * threads_y;

/// The rows that one thread holds.
inline constexpr int rows = 2;

/// The cells of a tile along x: 64 floats or 32 doubles.
template <class T>
inline constexpr int tile_x = widest<T>* threads_x;

/// The cells of a tile along y.
inline constexpr int tile_y = threads_y * rows;

/// One thread's cells in one plane: patch[r][n] is n cells along x and r along y from the first.
template <class T>
struct Patch {
  Pack<T, widest<T>> packs[rows];

  __host__ __device__ constexpr auto& operator[](int row) { return packs[row]; }
  __host__ __device__ constexpr const auto& operator[](int row) const { return packs[row]; }
};

/// The first and the last row of each thread's patch, in shared memory.
template <class T>
struct Edges {
  Pack<T, widest<T>> first[threads_y][threads_x];
  Pack<T, widest<T>> last[threads_y][threads_x];
};

/// One sweep, as a step in a pipeline of planes.
template <class T>
struct Stage {
  Patch<T> last;     ///< The plane that came in last.
  Patch<T> partial;  ///< For its cells, the sum of all neighbours but the one above.
};

/// The cells of one tile along one axis. A range leaves out its end.
struct Span {
  int first;      ///< Where the tile starts. It may end beyond the grid.
  int own_begin;  ///< The cells whose results this tile stores.
  int own_end;    ///< @copydoc own_begin
};

/// Returns the fewest tiles of `size` cells that cover `cells` cells. Tiles that follow each other
/// share 2 * depth cells, and `size` is more than that.
int tile_count(int cells, int size);

/// Supplied, to try span_of: returns tile number `tile` of `count`.
Span span_on_host(int tile, int count, int cells, int size);

/// Supplied, to try plane_sums, on `planes` planes of exactly one tile: `sums` gets the sum of each
/// cell's four neighbours in its plane. The outermost cells of a plane may get anything.
void sum_neighbours(const float* u, float* sums, int planes);

/// Supplied, to try pass_kernel: queues `depth` sweeps from `u` to `u_new`, in one pass over
/// memory. The pitch is a multiple of 4.
void pass_float(const float* u, float* u_new, Grid grid);

/// Queues `sweeps` Jacobi sweeps, starting from `u`, and returns the one of `u` and `scratch` that
/// will hold the result. `sweeps` may be 0, and the grid may have any pitch.
float* solve_float(float* u, float* scratch, Grid grid, int sweeps);

/// The same in double.
double* solve_double(double* u, double* scratch, Grid grid, int sweeps);

}  // namespace temporal_blocking
