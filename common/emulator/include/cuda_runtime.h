/// @file
/// CUDA on the CPU: HIP's runtime, under both spellings.
#pragma once

#include <cuda_runtime_api.h>
#include <hip/hip_runtime.h>
