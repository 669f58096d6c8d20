#include "numerics/gold.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace stencil::gold {
namespace {

template <class T>
T neighbour_sum(const T* u, const Grid& grid, std::size_t at) {
  return u[at - 1] + u[at + 1] + u[at - grid.pitch] + u[at + grid.pitch] + u[at - grid.plane()] +
         u[at + grid.plane()];
}

void relax(const PoissonSystem& system, std::size_t at, double omega) {
  const auto& [u, f, grid, offset, h] = system;
  u[at] = (1.0 - omega) * u[at] + omega * (neighbour_sum(u, grid, at) - h * h * f[at]) / 6.0;
}

}  // namespace

template <class T>
Field<T> jacobi(Field<T> u, int sweeps, const std::function<void(int)>& progress) {
  const Grid grid = u.grid;
  Field<T> next = u;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for_each_cell(grid.interior(), [&](int i, int j, int k) {
      next(i, j, k) = neighbour_sum(u.data(), grid, grid.index(i, j, k)) * T(1.0 / 6.0);
    });
    std::swap(u, next);
    if (progress) {
      progress(sweep + 1);
    }
  }
  return u;
}

template Field<float> jacobi(Field<float>, int, const std::function<void(int)>&);
template Field<double> jacobi(Field<double>, int, const std::function<void(int)>&);

void gauss_seidel(const PoissonSystem& system, double omega) {
  for_each_cell(system.grid.interior(),
                [&](int i, int j, int k) { relax(system, system.grid.index(i, j, k), omega); });
}

void half_sweep(const PoissonSystem& system, const Box& cells, int colour, double omega) {
  const int shift = system.offset.x + system.offset.y + system.offset.z;
  for_each_cell(cells, [&](int i, int j, int k) {
    if ((i + j + k + shift) % 2 == colour) {
      relax(system, system.grid.index(i, j, k), omega);
    }
  });
}

double residual_at(const PoissonSystem& system, int i, int j, int k) {
  const auto& [u, f, grid, offset, h] = system;
  const std::size_t at = grid.index(i, j, k);
  return f[at] - (neighbour_sum(u, grid, at) - 6.0 * u[at]) / (h * h);
}

double residual_squared(const PoissonSystem& system) {
  double sum = 0.0;
  for_each_cell(system.grid.interior(), [&](int i, int j, int k) {
    const double r = residual_at(system, i, j, k);
    sum += r * r;
  });
  return sum;
}

double distance_squared(const double* a, const double* b, const Grid& grid) {
  double sum = 0.0;
  for_each_cell(grid.interior(), [&](int i, int j, int k) {
    const double difference = a[grid.index(i, j, k)] - b[grid.index(i, j, k)];
    sum += difference * difference;
  });
  return sum;
}

Outcome sor(const PoissonSystem& system, const SorSettings& settings) {
  return sor_on_part(system, settings, {}, [](int, double) {});
}

Outcome sor_on_part(const PoissonSystem& system, const SorSettings& settings,
                    const OtherParts& others, const std::function<void(int, double)>& progress) {
  Outcome outcome;
  while (!outcome.converged && outcome.iterations < settings.max_iterations) {
    for (const int colour : {0, 1}) {
      half_sweep(system, system.grid.interior(), colour, settings.omega);
      others.exchange();
    }
    const double residual = std::sqrt(others.sum(residual_squared(system)));
    outcome = {outcome.iterations + 1, residual, residual < settings.tolerance};
    progress(outcome.iterations, residual);
  }
  return outcome;
}

double best_omega(int n) {
  return 2.0 / (1.0 + std::sin(std::numbers::pi / (n + 1.0)));
}

void jacobi_step(const PlaneSystem& system) {
  const double weight_x = 1.0 / (system.dx * system.dx);
  const double weight_y = 1.0 / (system.dy * system.dy);
  const Grid& grid = system.grid;
  double* u = system.u;
  for_each_cell(system.unknowns(), [&](int i, int j, int k) {
    const std::size_t at = grid.index(i, j, k);
    system.r[at] = system.b[at] - (2.0 * u[at] - u[at - 1] - u[at + 1]) * weight_x -
                   (2.0 * u[at] - u[at - grid.pitch] - u[at + grid.pitch]) * weight_y;
  });
  for_each_cell(system.unknowns(), [&](int i, int j, int k) {
    u[grid.index(i, j, k)] += system.r[grid.index(i, j, k)] / (2.0 * weight_x + 2.0 * weight_y);
  });
}

}  // namespace stencil::gold
