/// @file
/// HIP's keywords. In a translated file they survive preprocessing, for the translator to find.
#pragma once

#ifdef __LAB_CC_TRANSLATES__
#define __global__ __global__
#define __host__ __host__
#define __device__ __device__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#else
#define __global__
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
