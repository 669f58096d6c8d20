/// @file
/// Lesson 14: the functions to write, and the layout that they work on.
#pragma once

#include <hip/hip_runtime.h>

#include <array>

#include "overlapped_sor.hpp"

namespace fast_sor {

using namespace stencil;

/// Where the cells of a field lie when each colour has an array of its own.
///
/// Unknowns 1 and 2 of a row share column 1, 3 and 4 column 2, and so on: one of each pair lies in
/// each array. The two ghost cells of a row have columns to themselves. So each array is an
/// ordinary field on the grid `half`, which lessons 09 and 11 can exchange and split as it is. A
/// place that no cell maps to holds no meaningful value.
struct Layout {
  Grid whole;   ///< Of the field before the split.
  Int3 offset;  ///< As in PoissonSystem.
  Grid half;    ///< Of each colour's array.

  /// A layout whose rows are padded to a multiple of `alignment` values.
  __host__ __device__ static constexpr Layout of(Grid whole, Int3 offset, int alignment) {
    const int columns = ceil_div(whole.nx - 2, 2) + 2;
    return {whole, offset, Grid::padded({columns, whole.ny, whole.nz}, alignment)};
  }

  /// The colour of cell (i, j, k), and so the array that holds it.
  __host__ __device__ constexpr int colour(int i, int j, int k) const {
    return (i + j + k + offset.x + offset.y + offset.z) % 2;
  }

  /// The column of the cells at `i`.
  __host__ __device__ constexpr int column(int i) const {
    return i == whole.nx - 1 ? half.nx - 1 : (i + 1) / 2;
  }

  /// Where cell (i, j, k) lies in its colour's array.
  __host__ __device__ constexpr std::size_t index(int i, int j, int k) const {
    return half.index(column(i), j, k);
  }
};

/// An array for colour 0 and one for colour 1.
using Colours = std::array<double*, 2>;

/// The equation lap u = f on one rank, in the split layout.
struct SplitSystem {
  Colours u;
  Colours f;      ///< Never changed.
  double* spare;  ///< A second array for colour 0, with the same boundary values as u[0].
  Layout layout;
  double h;
};

/// Owns the five arrays of a SplitSystem, all zeros at first, with f[1] right after f[0]. In every
/// row it is column 1, the first unknown, that starts a cache line, since a warp starts there.
class SplitStorage {
 public:
  SplitStorage() = default;

  SplitStorage(Grid whole, Int3 offset, double h) : memory_(bytes_for(whole) / sizeof(double)) {
    const Layout layout = Layout::of(whole, offset, line);
    const auto array = [&](int n) { return memory_.data() + (line - 1) + n * layout.half.size(); };
    system = {{array(0), array(1)}, {array(2), array(3)}, array(4), layout, h};
    HIP_CHECK(hipMemset(memory_.data(), 0, memory_.bytes()));
    HIP_CHECK(hipDeviceSynchronize());
  }

  /// The device memory that a system on `whole` takes.
  static std::size_t bytes_for(Grid whole) {
    return (line + 5 * Layout::of(whole, {}, line).half.size()) * sizeof(double);
  }

  SplitSystem system{};

 private:
  static constexpr int line = 128 / sizeof(double);
  DeviceBuffer<double> memory_;
};

/// All that a half-sweep works on.
struct HalfSweep {
  int colour;
  const double* own;    ///< The cells of that colour.
  double* result;       ///< Where their new values go: `own`, or another array.
  const double* other;  ///< The cells of the other colour.
  const double* f;      ///< Of that colour.
  Layout layout;
  double h;
  double omega;
  double weight;  ///< The factor for the squared residuals from before the update.
  double* sums;   ///< They are added to these, in any shares.
  int sum_count;
};

/// Queues a copy of every cell of `field`, ghost cells included, into its colour's array.
void split(const double* field, Layout layout, Colours colours, hipStream_t stream);

/// The reverse of split().
void merge(Colours colours, Layout layout, double* field, hipStream_t stream);

/// Queues a half-sweep of the unknowns in `columns`, a box within `layout.half.interior()` that may
/// be empty. Their residuals are r = f - (sum of the six neighbours - 6 u) / h^2.
void half_sweep(HalfSweep sweep, Box columns, hipStream_t stream);

/// As overlapped_sor::solve(), with the same iterates and residuals, but with no pass over memory
/// for the residual. `halo` is that of one colour's array. The solver may swap `system.u[0]` and
/// `system.spare`. When it calls `progress`, and when it returns, `system.u` is the field after
/// that iteration, for work on the compute stream. Collective.
Outcome solve(SplitSystem& system, SorSettings settings, Halo& halo, ReductionBuffers& buffers,
              overlapped_sor::Streams& streams, const gpu_halos::Progress& progress);

}  // namespace fast_sor
