#include "scale.hpp"

namespace release_one {

__global__ void multiply(double* x, int n, double by) {
  // TASK(scale): Multiply this thread's value.
  // SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    x[i] *= by;
  }
  // END
}

void scale(double* x, int n, hipStream_t stream) {
  multiply<<<(n + 63) / 64, 64, 0, stream>>>(x, n, factor());
  HIP_CHECK(hipGetLastError());
}

}  // namespace release_one
