/// @file
/// Marks a constexpr function that kernels may call, in a header that host code includes too.
#pragma once

/// hipcc lets a kernel call any constexpr function. nvcc wants these two words, unless it is given
/// `--expt-relaxed-constexpr`, and the ordinary compiler does not know them.
#ifdef __CUDACC__
#define STENCIL_HOST_DEVICE __host__ __device__
#else
#define STENCIL_HOST_DEVICE
#endif
