/// @file
/// Neighbouring values that one instruction loads or stores.
#pragma once

#include <hip/hip_runtime.h>

namespace stencil {

/// `Width` values in a row: `float4` or `double2`, with an index in place of x, y, z and w. Its
/// alignment is its size, which is what lets the compiler move it with one instruction.
template <class T, int Width>
struct alignas(Width * sizeof(T)) Pack {
  T values[Width];

  /// An index that is not a constant once loops are unrolled takes the pack out of the registers.
  __host__ __device__ constexpr T& operator[](int n) { return values[n]; }
  /// @copydoc operator[]
  __host__ __device__ constexpr const T& operator[](int n) const { return values[n]; }
};

/// The values of type `T` in 16 bytes, which is the widest load that AMD and NVIDIA GPUs share.
template <class T>
inline constexpr int widest = 16 / sizeof(T);

/// Loads the pack that starts at `address`, which must be a multiple of the pack's size.
template <int Width, class T>
__device__ Pack<T, Width> load_pack(const T* address) {
  return *reinterpret_cast<const Pack<T, Width>*>(address);
}

/// Stores a pack at `address`, which must be a multiple of the pack's size.
template <class T, int Width>
__device__ void store_pack(T* address, const Pack<T, Width>& pack) {
  *reinterpret_cast<Pack<T, Width>*>(address) = pack;
}

}  // namespace stencil
