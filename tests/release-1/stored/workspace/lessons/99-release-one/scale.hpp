#pragma once

#include "gpu/check.hpp"
#include "naive_kernel.hpp"

namespace release_one {

double factor();
void scale(double* x, int n, hipStream_t stream);

}  // namespace release_one
