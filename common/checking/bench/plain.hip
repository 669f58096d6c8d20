#include <hip/hip_runtime.h>

#include <vector>

#include "checking/bench/plain.hpp"
#include "gpu/buffer.hpp"
#include "gpu/device.hpp"

namespace stencil::plain {
namespace {

constexpr int blocks = on_emulator ? 2 : 512;
constexpr int threads = on_emulator ? 8 : 256;

/// What the cells of one thread, or of all, add up to.
struct Tally {
  double sum;
  Int3 example;  ///< A cell that added something.
};

template <class Visit>
__global__ void visit_kernel(Grid grid, Box cells, Visit visit, Tally* tallies) {
  Tally tally{};
  const Int3 n = cells.extent();
  for (int row = blockIdx.x; row < n.y * n.z; row += gridDim.x) {
    const int j = cells.begin.y + row % n.y;
    const int k = cells.begin.z + row / n.y;
    for (int i = cells.begin.x + threadIdx.x; i < cells.end.x; i += blockDim.x) {
      const double term = visit(Int3{i, j, k}, grid.index(i, j, k));
      if (term != 0.0) {
        tally = {tally.sum + term, {i, j, k}};
      }
    }
  }
  tallies[blockIdx.x * blockDim.x + threadIdx.x] = tally;
}

/// Calls `visit(cell, index)` for each of `cells`, and adds up what it returns.
template <class Visit>
Tally visit_all(const Grid& grid, const Box& cells, Visit visit) {
  std::vector<Tally> tallies(std::size_t{blocks} * threads);
  const DeviceBuffer<Tally> device(tallies.size());
  HIP_CHECK(hipDeviceSynchronize());
  visit_kernel<<<blocks, threads>>>(grid, cells, visit, device.data());
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipMemcpy(tallies.data(), device.data(), device.bytes(), hipMemcpyDeviceToHost));
  Tally total{};
  for (const Tally& tally : tallies) {
    total = {total.sum + tally.sum, total.sum == 0.0 ? tally.example : total.example};
  }
  return total;
}

template <class T>
__device__ T neighbour_sum(const T* u, const Grid& grid, std::size_t at) {
  return u[at - 1] + u[at + 1] + u[at - grid.pitch] + u[at + grid.pitch] + u[at - grid.plane()] +
         u[at + grid.plane()];
}

template <class T>
__global__ void fill_kernel(T* field, std::size_t count, std::uint64_t seed) {
  const std::size_t stride = static_cast<std::size_t>(gridDim.x) * blockDim.x;
  for (std::size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += stride) {
    // The mixing function of SplitMix64, so that no element needs the one before it.
    std::uint64_t bits = ((seed << 40) + at) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    field[at] = static_cast<T>(0.5 + static_cast<double>(bits >> 11) * 0x1p-53);
  }
}

/// One cell's share of a Jacobi sweep.
template <class T>
struct Sweep {
  const T* u;
  T* u_new;
  Grid grid;

  __device__ double operator()(Int3 cell, std::size_t at) const {
    const bool is_inside = grid.interior().contains(cell.x, cell.y, cell.z);
    u_new[at] = is_inside ? neighbour_sum(u, grid, at) / T{6} : u[at];
    return 0.0;
  }
};

/// One cell's share of a half-sweep of SOR.
struct Relax {
  PoissonSystem system;
  int colour;
  double omega;

  __device__ double operator()(Int3 cell, std::size_t at) const {
    const auto& [u, f, grid, offset, h] = system;
    if ((cell.x + cell.y + cell.z + offset.x + offset.y + offset.z) % 2 == colour) {
      u[at] += omega * ((neighbour_sum(u, grid, at) - h * h * f[at]) / 6.0 - u[at]);
    }
    return 0.0;
  }
};

/// Without `b`, the distance from zero.
struct SquaredDistance {
  const double* a;
  const double* b;

  __device__ double operator()(Int3 /*cell*/, std::size_t at) const {
    const double difference = b == nullptr ? a[at] : a[at] - b[at];
    return difference * difference;
  }
};

/// One cell's term in the residual's norm.
struct SquaredResidual {
  PoissonSystem system;

  __device__ double operator()(Int3 /*cell*/, std::size_t at) const {
    const auto& [u, f, grid, offset, h] = system;
    const double r = f[at] - (neighbour_sum(u, grid, at) - 6.0 * u[at]) / (h * h);
    return r * r;
  }
};

/// The values are of the order of 1, so the tolerance can be absolute.
template <class T>
struct Differs {
  const T* got;
  const T* want;

  __device__ double operator()(Int3 /*cell*/, std::size_t at) const {
    const double tolerance = sizeof(T) == sizeof(float) ? 1e-5 : 1e-11;
    const double difference = got[at] - want[at];
    return -tolerance <= difference && difference <= tolerance ? 0.0 : 1.0;
  }
};

}  // namespace

template <class T>
void fill_random(T* field, const Grid& grid, std::uint64_t seed) {
  HIP_CHECK(hipDeviceSynchronize());
  fill_kernel<<<blocks, threads>>>(field, grid.size(), seed);
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipDeviceSynchronize());
}

template <class T>
void sweep(const T* u, T* u_new, const Grid& grid) {
  visit_all(grid, grid.box(), Sweep<T>{u, u_new, grid});
}

void half_sweep(const PoissonSystem& system, int colour, double omega) {
  visit_all(system.grid, system.grid.interior(), Relax{system, colour, omega});
}

double sum_of_squares(const PoissonSystem& system) {
  return visit_all(system.grid, system.grid.box(), SquaredDistance{system.u, nullptr}).sum;
}

double distance_squared(const PoissonSystem& system) {
  return visit_all(system.grid, system.grid.interior(), SquaredDistance{system.u, system.f}).sum;
}

double residual_squared(const PoissonSystem& system) {
  return visit_all(system.grid, system.grid.interior(), SquaredResidual{system}).sum;
}

template <class T>
Differences compare(const T* got, const T* want, const Grid& grid, const Box& cells) {
  const Tally tally = visit_all(grid, cells, Differs<T>{got, want});
  return {static_cast<std::size_t>(tally.sum), tally.example};
}

template void fill_random(float*, const Grid&, std::uint64_t);
template void fill_random(double*, const Grid&, std::uint64_t);
template void sweep(const float*, float*, const Grid&);
template void sweep(const double*, double*, const Grid&);
template Differences compare(const float*, const float*, const Grid&, const Box&);
template Differences compare(const double*, const double*, const Grid&, const Box&);

}  // namespace stencil::plain
