/// @file
/// The files that a program writes. Each function is collective, and does nothing unless its
/// option was given.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "numerics/grid.hpp"
#include "plotting/charts.hpp"
#include "programs/frame/run.hpp"

namespace stencil::programs {

/// Stops unless all outputs can be written. It changes no file that exists, and leaves no new one.
void expect_writable_outputs(const Run& run);

/// Replaces the file `path`, unless that is empty, with rank 0's `content`. Collective.
void write_output(const Run& run, const std::string& path, const std::string& content);

/// Named figures. A NaN becomes null.
using Figures = std::vector<std::pair<std::string, std::variant<bool, int, double, std::string>>>;

void write_json(const Run& run, const Figures& figures);

/// Writes `residuals`, of which the first is that of iteration `first`.
void write_history(const Run& run, const std::vector<double>& residuals, int first);

/// One rank's share of a field, in host or device memory.
template <class T>
struct FieldShare {
  const T* values;
  Grid grid;
  Box cells;   ///< Those that go into the file.
  Int3 first;  ///< The place of `cells.begin` in the file.
};

/// This rank's values in `rows`, which are whole rows of one plane of the file, with zeros where
/// other ranks have theirs. Not collective.
template <class T>
std::vector<double> own_values(const FieldShare<T>& share, const Box& rows);

/// The evenly spaced points of a whole field.
struct Lattice {
  Int3 points;
  std::array<double, 3> origin;
  std::array<double, 3> spacing;
};

/// Writes the shares of all ranks as one legacy VTK file. The GPU must be idle.
template <class T>
void write_vtk(const Run& run, const Lattice& lattice, const FieldShare<T>& share);

/// How a solve converged.
struct Convergence {
  std::vector<double> values;
  int first = 1;           ///< The iteration of the first value.
  double tolerance = 0.0;  ///< Zero if there is none.
  const char* name = "residual";
  const char* unit = "iteration";
};

/// Draws the field's middle plane along z, and the convergence. The GPU must be idle.
template <class T>
void write_plot(Run& run, const Lattice& lattice, const FieldShare<T>& share,
                const Convergence& convergence);

/// Draws rank 0's `charts`, in place of write_plot().
void write_charts(Run& run, const std::vector<plotting::Chart>& charts);

}  // namespace stencil::programs
