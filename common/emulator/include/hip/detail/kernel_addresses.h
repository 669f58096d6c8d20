/// @file
/// The calls that name a kernel by its address, such as hipLaunchKernel.
///
/// A `void*` says nothing of a kernel's parameters. So the emulator notes them wherever the type
/// is still known: in the typed forms of these calls, and in casts, which the translator rewrites.
#pragma once

#include <hip/hip_runtime_api.h>

#include <type_traits>
#include <utility>

namespace hip_emulator {

/// Calls a kernel with the values that `arguments` point to.
using KernelCaller = void (*)(const void* kernel, void** arguments);

/// Notes how to call `kernel`. `is_plain` says that zeroed bytes are valid arguments.
void note_kernel(const void* kernel, KernelCaller caller, size_t parameters, bool is_plain);

template <class... Parameters, size_t... Index>
void call_with(void (*kernel)(Parameters...), [[maybe_unused]] void** arguments,
               std::index_sequence<Index...>) {
  kernel(*static_cast<std::remove_reference_t<Parameters>*>(arguments[Index])...);
}

/// Returns the address of `kernel`, and notes its parameters.
template <class... Parameters>
void* address_of_kernel(void (*kernel)(Parameters...)) {
  const auto caller = [](const void* address, void** arguments) {
    call_with((void (*)(Parameters...))address, arguments,
              std::index_sequence_for<Parameters...>());
  };
  note_kernel((void*)kernel, caller, sizeof...(Parameters),
              (std::is_trivially_copyable_v<Parameters> && ...));
  return (void*)kernel;
}

/// `(void*)x` becomes `(void*)(AnyAddress)x`, which is the same address.
class AnyAddress {
 public:
  template <class... Parameters,
            class = std::enable_if_t<(std::is_copy_constructible_v<Parameters> && ...)>>
  explicit AnyAddress(void (*kernel)(Parameters...)) : address_(address_of_kernel(kernel)) {}

  template <class T>
  constexpr explicit AnyAddress(T* address) : address_((void*)address) {}

  template <class T, class = std::enable_if_t<!std::is_pointer_v<std::decay_t<T>>>>
  constexpr explicit AnyAddress(T&& value, int = 0) : address_((void*)value) {}

  constexpr operator void*() const { return address_; }

 private:
  void* address_;
};

}  // namespace hip_emulator

template <class... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                           size_t shared_bytes = 0, hipStream_t stream = nullptr) {
  return hipLaunchKernel(hip_emulator::address_of_kernel(kernel), grid, block, arguments,
                         shared_bytes, stream);
}

template <class... Parameters>
hipError_t hipLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                      void** arguments, size_t shared_bytes = 0,
                                      hipStream_t stream = nullptr) {
  return hipLaunchCooperativeKernel(hip_emulator::address_of_kernel(kernel), grid, block, arguments,
                                    shared_bytes, stream);
}

template <class... Parameters>
hipError_t hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads,
                                             void (*kernel)(Parameters...), size_t shared_bytes = 0,
                                             int most_threads = 0) {
  return hipOccupancyMaxPotentialBlockSize(blocks, threads, hip_emulator::address_of_kernel(kernel),
                                           shared_bytes, most_threads);
}

#define STENCIL_KERNEL_FIRST(call)                                 \
  template <class... Parameters, class... Rest>                    \
  hipError_t call(void (*kernel)(Parameters...), Rest... rest) {   \
    return call(hip_emulator::address_of_kernel(kernel), rest...); \
  }
STENCIL_KERNEL_FIRST(hipFuncSetAttribute)
STENCIL_KERNEL_FIRST(hipFuncSetCacheConfig)
STENCIL_KERNEL_FIRST(hipFuncSetSharedMemConfig)
#undef STENCIL_KERNEL_FIRST

#define STENCIL_KERNEL_SECOND(call)                                              \
  template <class Result, class... Parameters, class... Rest>                    \
  hipError_t call(Result* result, void (*kernel)(Parameters...), Rest... rest) { \
    return call(result, hip_emulator::address_of_kernel(kernel), rest...);       \
  }
STENCIL_KERNEL_SECOND(hipFuncGetAttributes)
STENCIL_KERNEL_SECOND(hipOccupancyMaxActiveBlocksPerMultiprocessor)
STENCIL_KERNEL_SECOND(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
#undef STENCIL_KERNEL_SECOND
