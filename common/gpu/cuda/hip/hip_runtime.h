/// @file
/// All of HIP that the emulator has, spelled in CUDA. The NVIDIA back end finds this header in
/// place of ROCm's, so it needs no ROCm.
#pragma once

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__
#endif

#include <cuda_runtime.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "hip_names.h"

// The runtime has these two, but a small install of CUDA lacks their header.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

// The rest has no twin in CUDA's runtime, or one with other arguments.
using hipDevice_t = int;
using hipDeviceptr_t = void*;

// Devices
inline hipError_t hipInit(unsigned flags) {
  return flags == 0 ? cudaFree(nullptr) : hipErrorInvalidValue;
}

inline hipError_t hipDeviceGet(hipDevice_t* device, int number) {
  int lanes = 0;
  *device = number;
  return cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, number);  // Fails if there is none.
}

inline hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device) {
  cudaDeviceProp properties{};
  const hipError_t status = cudaGetDeviceProperties(&properties, device);
  std::snprintf(name, length, "%s", properties.name);
  return status;
}

inline hipError_t hipDeviceTotalMem(std::size_t* bytes, hipDevice_t device) {
  cudaDeviceProp properties{};
  const hipError_t status = cudaGetDeviceProperties(&properties, device);
  *bytes = properties.totalGlobalMem;
  return status;
}

inline hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  const hipError_t status =
      cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
  return status != hipSuccess
             ? status
             : cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}

// Pinned memory. CUDA's is always coherent, and has no flag for NUMA.
#define hipHostMallocNumaUser 0U
#define hipHostMallocCoherent 0U
#define hipHostMallocNonCoherent 0U

template <class T>
hipError_t hipHostMalloc(T** memory, std::size_t bytes, unsigned flags = hipHostMallocDefault) {
  return cudaHostAlloc(reinterpret_cast<void**>(memory), bytes, flags);
}

template <class T>
hipError_t hipHostAlloc(T** memory, std::size_t bytes, unsigned flags = hipHostAllocDefault) {
  return hipHostMalloc(memory, bytes, flags);
}

// Managed memory. CUDA has no coarse grain, so that advice is taken and dropped.
#define hipMemAdviseSetCoarseGrain static_cast<cudaMemoryAdvise>(0)
#define hipMemAdviseUnsetCoarseGrain static_cast<cudaMemoryAdvise>(0)

// CUDA 13 names a place where earlier versions, and HIP, name a device.
#if CUDART_VERSION >= 13000
#define HIP_PLACE(device)                                                                       \
  cudaMemLocation {                                                                             \
    (device) == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, (device) \
  }
#else
#define HIP_PLACE(device) (device)
#endif

inline hipError_t hipMemAdvise(const void* memory, std::size_t bytes, hipMemoryAdvise advice,
                               int device) {
  return advice == hipMemAdviseSetCoarseGrain
             ? hipSuccess
             : cudaMemAdvise(memory, bytes, advice, HIP_PLACE(device));
}

inline hipError_t hipMemPrefetchAsync(const void* memory, std::size_t bytes, int device,
                                      hipStream_t stream = nullptr) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(memory, bytes, HIP_PLACE(device), 0, stream);
#else
  return cudaMemPrefetchAsync(memory, bytes, device, stream);
#endif
}
#undef HIP_PLACE

// Copies
#define HIP_COPY(name, kind)                                                   \
  inline hipError_t name(void* to, const void* from, std::size_t bytes) {      \
    return cudaMemcpy(to, from, bytes, kind);                                  \
  }                                                                            \
  inline hipError_t name##Async(void* to, const void* from, std::size_t bytes, \
                                hipStream_t stream) {                          \
    return cudaMemcpyAsync(to, from, bytes, kind, stream);                     \
  }
HIP_COPY(hipMemcpyHtoD, cudaMemcpyHostToDevice)
HIP_COPY(hipMemcpyDtoH, cudaMemcpyDeviceToHost)
HIP_COPY(hipMemcpyDtoD, cudaMemcpyDeviceToDevice)
#undef HIP_COPY

inline hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes,
                                      hipMemcpyKind kind, hipStream_t stream) {
  const hipError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
  return status != hipSuccess ? status : cudaStreamSynchronize(stream);
}

// Memsets. CUDA's runtime sets only bytes, so each byte of a value fills a column of its own.
namespace hip_on_cuda {
template <class T>
hipError_t fill(void* to, T value, std::size_t count, hipStream_t stream) {
  hipError_t status = hipSuccess;
  for (std::size_t byte = 0; byte < sizeof(T) && status == hipSuccess; ++byte) {
    status = cudaMemset2DAsync(static_cast<char*>(to) + byte, sizeof(T), value >> 8 * byte & 0xff,
                               1, count, stream);
  }
  return status;
}
}  // namespace hip_on_cuda

inline hipError_t hipMemsetD8(void* to, unsigned char value, std::size_t count) {
  return cudaMemset(to, value, count);
}

inline hipError_t hipMemsetD16(void* to, unsigned short value, std::size_t count) {
  const hipError_t status = hip_on_cuda::fill(to, value, count, nullptr);
  return status != hipSuccess ? status : cudaStreamSynchronize(nullptr);
}

inline hipError_t hipMemsetD32Async(void* to, int value, std::size_t count,
                                    hipStream_t stream = nullptr) {
  return hip_on_cuda::fill(to, value, count, stream);
}

inline hipError_t hipMemsetD32(void* to, int value, std::size_t count) {
  const hipError_t status = hipMemsetD32Async(to, value, count);
  return status != hipSuccess ? status : cudaStreamSynchronize(nullptr);
}

// Launches
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(symbol) symbol
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)

// CUDA's warp functions take a mask of the lanes that join in, and wait for those that have not
// exited. HIP's plain forms become the whole warp, so do not call them in divergent code.
#define __shfl(...) __shfl_sync(0xffffffffU, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(0xffffffffU, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(0xffffffffU, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(0xffffffffU, __VA_ARGS__)
#define __ballot(...) __ballot_sync(0xffffffffU, __VA_ARGS__)
#define __any(...) __any_sync(0xffffffffU, __VA_ARGS__)
#define __all(...) __all_sync(0xffffffffU, __VA_ARGS__)
