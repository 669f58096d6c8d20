/// @file
/// Lesson 01: Jacobi sweeps of the Laplace equation, on the CPU.
#include "cpu_gold.hpp"

namespace cpu_gold {

std::size_t cell_index(Grid grid, int i, int j, int k) {
  // TASK(index): Count the elements of the planes below, of the rows before, and of this row.
  // A large grid has more elements than an int can count.
  // SOLUTION
  return (static_cast<std::size_t>(k) * grid.ny + j) * grid.pitch + i;
  // SKELETON
  // return 0;
  // END
}

bool on_boundary(Grid grid, int i, int j, int k) {
  // TASK(boundary): Say whether the cell is the first or the last along any axis.
  // SOLUTION
  return i == 0 || i == grid.nx - 1 || j == 0 || j == grid.ny - 1 || k == 0 || k == grid.nz - 1;
  // SKELETON
  // return false;
  // END
}

void initialize(float* u, Grid grid, float boundary, float interior) {
  // TASK(boundary): Give every cell its value, in the order in which the cells lie in memory.
  // SOLUTION
  for (int k = 0; k < grid.nz; ++k) {
    for (int j = 0; j < grid.ny; ++j) {
      for (int i = 0; i < grid.nx; ++i) {
        u[cell_index(grid, i, j, k)] = on_boundary(grid, i, j, k) ? boundary : interior;
      }
    }
  }
  // END
}

void sweep(const float* u, float* u_new, Grid grid) {
  // TASK(sweep): Fill every cell of u_new from u. A boundary cell lacks a neighbour, so it keeps
  // its value; u_new starts with nothing in it, so that value has to be copied.
  // SOLUTION
  const auto old = [&](int i, int j, int k) { return u[cell_index(grid, i, j, k)]; };
  for (int k = 0; k < grid.nz; ++k) {
    for (int j = 0; j < grid.ny; ++j) {
      for (int i = 0; i < grid.nx; ++i) {
        float value = old(i, j, k);
        if (!on_boundary(grid, i, j, k)) {
          value = (old(i - 1, j, k) + old(i + 1, j, k) + old(i, j - 1, k) + old(i, j + 1, k) +
                   old(i, j, k - 1) + old(i, j, k + 1)) *
                  (1.0F / 6.0F);
        }
        u_new[cell_index(grid, i, j, k)] = value;
      }
    }
  }
  // END
}

}  // namespace cpu_gold
