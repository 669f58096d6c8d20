// What programs from tutorials use and the lessons do not. It must not include inspect.hpp.
#include <hip/device_functions.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/math_functions.h>

#include "scenario.hpp"

namespace cg = cooperative_groups;

// At file scope, where it would clash with a namespace of that name in the HIP headers.
__global__ void stencil(int* u) {
  u[threadIdx.x] = 3;
}

namespace {

using namespace scenario;

SCENARIO(a_kernel_is_called_stencil) {
  const Array<int> u(4);
  CHECK(hipDeviceSetCacheConfig(hipFuncCachePreferL1) == hipSuccess);
  stencil<<<1, 4>>>(u);
  CHECK(u.fetch(3) == 3);
}

__device__ int group_sum(const cg::thread_group& group, int* scratch, int value) {
  const unsigned rank = group.thread_rank();
  for (unsigned half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    value += rank < half ? scratch[rank + half] : 0;
    cg::sync(group);
  }
  return value;
}

__global__ void sum_by_groups(int* sums) {
  __shared__ int scratch[128];
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const int rank = block.thread_rank();
  const int of_block = group_sum(block, scratch, rank);
  const unsigned first = 16 * tile.meta_group_rank();
  const int of_tile = group_sum(tile, &scratch[first], rank);
  const int second = tile.shfl_down(rank, 1);
  const int odd_lanes = tile.ballot(rank % 2);
  if (rank == 0) {
    sums[0] = of_block;
  } else if (rank == 112) {
    sums[1] = of_tile;
    sums[2] = second;
    sums[3] = odd_lanes;
  }
}

SCENARIO(cooperative_groups_split_a_block) {
  const Array<int> sums(4);
  sum_by_groups<<<1, dim3(8, 16)>>>(sums);
  CHECK(sums.fetch(0) == 127 * 64 && sums.fetch(1) == (112 + 127) * 8);
  CHECK(sums.fetch(2) == 113 && sums.fetch(3) == 0xaaaa);
}

}  // namespace
