/// @file
/// The sweeps behind laplace3d's `--kernel`, each from a lesson.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "module/module.hpp"
#include "numerics/grid.hpp"

namespace stencil::programs {

/// Queues sweeps from `u`, and returns the one of `u` and `scratch` that will hold the result.
using Sweeps = std::function<float*(float* u, float* scratch, Grid grid, int sweeps)>;

/// The threads of a block along x and y.
using BlockShape = std::array<int, 2>;

/// A choice of `--kernel`, and the lesson that holds it.
struct LaplaceKernel {
  const char* name;
  const char* lesson;
  Sweeps (*load)(const Module&, BlockShape);
  BlockShape block{};  ///< Its default; none if the code chooses its own, or has none.
  int own_rows = 0;    ///< If the code chooses its blocks: the fewest rows that one covers.
  int batch = 1;       ///< The sweeps that it can make in one pass over memory.
  bool on_host = false;

  bool takes_block() const { return block[0] > 0; }
  int rows_per_block() const { return takes_block() ? block[1] : own_rows; }
};

std::span<const LaplaceKernel> laplace_kernels();

}  // namespace stencil::programs
