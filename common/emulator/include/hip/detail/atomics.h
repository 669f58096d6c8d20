/// @file
/// Atomic functions and memory fences.
#pragma once

#include <hip/detail/collectives.h>

namespace hip_emulator {

enum class Atomic {
  accumulate,  ///< Builds on the old value.
  compare,     ///< Stores only if the old value asks for it, so a plain read may look first.
  replace,     ///< Needs no old value.
};

enum class FenceScope { block, device };

// No other thread runs between these two.
unsigned long long begin_atomic(const volatile void* address, size_t bytes, Atomic kind);
void end_atomic(volatile void* address, size_t bytes, unsigned long long bits);

void fence(FenceScope scope);

/// Replaces `*address` by what `update` makes of it, and returns the old value.
template <class T, class Update>
T update_atomically(T* address, Atomic kind, Update update) {
  static_assert(std::is_arithmetic_v<T>, "atomic functions take the address of a number");
  const T old = from_bits<T>(begin_atomic(address, sizeof(T), kind));
  end_atomic(address, sizeof(T), to_bits<T>(update(old)));
  return old;
}

}  // namespace hip_emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define STENCIL_ATOMIC(name, kind, new_value)                                        \
  template <class T>                                                                 \
  T name(T* address, hip_emulator::Same<T> value) {                                  \
    return update_atomically(address, hip_emulator::Atomic::kind,                    \
                             [value]([[maybe_unused]] T old) { return new_value; }); \
  }
#define STENCIL_ATOMIC_IN_ALL_SCOPES(name, kind, new_value) \
  STENCIL_ATOMIC(name, kind, new_value)                     \
  STENCIL_ATOMIC(name##_block, kind, new_value)             \
  STENCIL_ATOMIC(name##_system, kind, new_value)
// NOLINTEND(bugprone-macro-parentheses)

STENCIL_ATOMIC_IN_ALL_SCOPES(atomicAdd, accumulate, (old + value))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicSub, accumulate, (old - value))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicAnd, accumulate, (old & value))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicOr, accumulate, (old | value))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicXor, accumulate, (old ^ value))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicInc, accumulate, (old >= value ? 0 : old + 1))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicDec, accumulate, (old == 0 || old > value ? value : old - 1))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicMin, compare, (value < old ? value : old))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicMax, compare, (value > old ? value : old))
STENCIL_ATOMIC_IN_ALL_SCOPES(atomicExch, replace, value)
STENCIL_ATOMIC(unsafeAtomicAdd, accumulate, (old + value))
STENCIL_ATOMIC(safeAtomicAdd, accumulate, (old + value))
#undef STENCIL_ATOMIC_IN_ALL_SCOPES
#undef STENCIL_ATOMIC

template <class T>
T atomicCAS(T* address, hip_emulator::Same<T> expected, hip_emulator::Same<T> value) {
  using hip_emulator::to_bits;
  return update_atomically(address, hip_emulator::Atomic::compare,
                           [=](T old) { return to_bits(old) == to_bits(expected) ? value : old; });
}
#define atomicCAS_block atomicCAS
#define atomicCAS_system atomicCAS

inline void __threadfence_block() {
  fence(hip_emulator::FenceScope::block);
}

inline void __threadfence() {
  fence(hip_emulator::FenceScope::device);
}

inline void __threadfence_system() {
  __threadfence();
}
