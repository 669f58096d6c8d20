/// @file
/// The CPU solvers that everything else is compared with. Exercises cannot link to them.
#pragma once

#include <functional>

#include "numerics/field.hpp"
#include "numerics/plane_system.hpp"
#include "numerics/poisson.hpp"

namespace stencil::gold {

/// Returns `u` after `sweeps` Jacobi sweeps of the Laplace equation. `progress` is told how
/// many are done.
template <class T>
Field<T> jacobi(Field<T> u, int sweeps, const std::function<void(int)>& progress = {});

/// One SOR sweep over the unknowns in the order of memory.
void gauss_seidel(const PoissonSystem& system, double omega);

/// Relaxes those of `cells` whose global indices have a sum of parity `colour`.
void half_sweep(const PoissonSystem& system, const Box& cells, int colour, double omega);

/// f - lap_h u at one unknown.
double residual_at(const PoissonSystem& system, int i, int j, int k);

/// The sum of the squared residuals of all unknowns.
double residual_squared(const PoissonSystem& system);

/// The sum of (a - b)^2 over the interior of `grid`.
double distance_squared(const double* a, const double* b, const Grid& grid);

/// Red-black SOR on a whole domain.
Outcome sor(const PoissonSystem& system, const SorSettings& settings);

/// What SOR on one part of a domain needs of the other parts. The defaults suit a whole domain.
struct OtherParts {
  std::function<void()> exchange = [] {};                              ///< Renews the ghost cells.
  std::function<double(double)> sum = [](double own) { return own; };  ///< Adds over all parts.
};

/// Red-black SOR on one part of a domain. `progress` is told each iteration and its residual.
Outcome sor_on_part(const PoissonSystem& system, const SorSettings& settings,
                    const OtherParts& others, const std::function<void(int, double)>& progress);

/// The relaxation factor under which SOR converges fastest on n^3 unknowns.
double best_omega(int n);

/// One Jacobi iteration in 2D: r = b - A u, then u += r / diagonal.
void jacobi_step(const PlaneSystem& system);

}  // namespace stencil::gold
