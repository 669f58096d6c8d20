/// @file
/// Measures how many cells a second the emulator updates, in CPU time on one core.
#include <hip/hip_runtime.h>

#include <ctime>
#include <utility>

#include "emulator/inspect.hpp"

namespace {

constexpr int n = 128;
constexpr int cells = n * n * n;
constexpr dim3 block(32, 8);

__device__ bool is_interior(int i, int j, int k) {
  return min(i, min(j, k)) > 0 && max(i, max(j, k)) < n - 1;
}

__global__ void thread_per_cell(const float* u, float* next) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const int k = blockIdx.z;
  const int at = i + n * (j + n * k);
  next[at] =
      is_interior(i, j, k)
          ? (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n]) / 6
          : u[at];
}

__global__ void shared_tile(const float* u, float* next) {
  __shared__ float tile[block.y + 2][block.x + 2];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned x = threadIdx.x + 1;
  const unsigned y = threadIdx.y + 1;
  float below = 0;
  float centre = u[i + n * j];
  for (int k = 0, at = i + n * j; k < n; ++k, at += n * n) {
    const float above = k < n - 1 ? u[at + n * n] : 0;
    tile[y][x] = centre;
    if (is_interior(i, j, k) && (x == 1 || x == block.x)) {
      tile[y][x == 1 ? 0 : x + 1] = u[x == 1 ? at - 1 : at + 1];
    }
    if (is_interior(i, j, k) && (y == 1 || y == block.y)) {
      tile[y == 1 ? 0 : y + 1][x] = u[y == 1 ? at - n : at + n];
    }
    __syncthreads();
    next[at] =
        is_interior(i, j, k)
            ? (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] + below + above) /
                  6
            : centre;
    __syncthreads();
    below = std::exchange(centre, above);
  }
}

/// Sweeps for a second of CPU time, and returns the millions of updates made in one.
double measure(void (*kernel)(const float*, float*), dim3 grid, float* u, float* next) {
  const std::clock_t start = std::clock();
  int sweeps = 0;
  for (; std::clock() - start < CLOCKS_PER_SEC; ++sweeps) {
    kernel<<<grid, block>>>(u, next);
    std::swap(u, next);
  }
  return 1e-6 * cells * sweeps * CLOCKS_PER_SEC / (std::clock() - start);
}

void measure_both(const char* mode, float* u, float* next) {
  const double plain = measure(thread_per_cell, dim3(n / block.x, n / block.y, n), u, next);
  const double tiled = measure(shared_tile, dim3(n / block.x, n / block.y), u, next);
  printf("%-22s %6.1f M updates/s a thread a cell, %6.1f M tiled\n", mode, plain, tiled);
}

}  // namespace

int main() {
  constexpr size_t bytes = sizeof(float) * 2 * cells;
  float* u = nullptr;
  if (hipMalloc(&u, bytes) != hipSuccess || hipMemset(u, 0, bytes) != hipSuccess) {
    return 1;
  }
  const bool watched = hip_emulator::watched_accesses() > 0;
  measure_both(watched ? "watched" : "unwatched", u, u + cells);
  if (watched) {
    hip_emulator::start_recording();
    measure_both("watched, with counters", u, u + cells);
  }
  return hipFree(u) == hipSuccess ? 0 : 1;
}
