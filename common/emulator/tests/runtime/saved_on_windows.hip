// The build copies this file into an awkward folder, with a BOM and CRLF. Größe: 网格.
#include <hip/hip_runtime.h>

#include "scenario.hpp"

namespace {

#define LAUNCH_ON_ONE_BLOCK(kernel_to_be_launched, threads_in_the_block, ...) \
  kernel_to_be_launched<<<1, threads_in_the_block>>>(__VA_ARGS__)

__global__ void überlauf(int* u) {
  __shared__ int größe[4];
  größe[threadIdx.x] = 1;                   // note: the write is here
  u[threadIdx.x] = größe[threadIdx.x ^ 1];  // error race: reads größe[1]
}

SCENARIO(line_ends_and_accents_change_nothing) {
  LAUNCH_ON_ONE_BLOCK(überlauf, 4, scenario::Array<int>(4));
}

}  // namespace
