/// @file
/// What the translator turns `__shared__`, `__device__` and `__constant__` variables into.
#pragma once

#include <stddef.h>

#include <type_traits>

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

namespace hip_emulator {

constexpr size_t max_shared_bytes = 65536;
constexpr size_t shared_margin = 4 * max_shared_bytes;

/// A variable as diagnostics name it.
struct Variable {
  const char* name;
  const volatile void* start;
  size_t bytes;
  size_t element_bytes;
  size_t extents[4];  ///< Outermost first, then zeros.
};

template <class T>
constexpr Variable describe_variable(const char* name, T& variable) {
  return {name,
          __builtin_addressof(variable),
          sizeof(T),
          sizeof(std::remove_all_extents_t<T>),
          {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>, std::extent_v<T, 3>}};
}

/// A value between two margins that catch stray accesses.
template <class T>
struct Padded {
  alignas(256) char before[shared_margin];
  T value;
  char after[shared_margin];
};

/// A shared variable. Blocks run in turn, so all of them use the same one. As on a GPU, no
/// constructor or destructor runs.
template <class T, bool = std::is_trivially_destructible_v<T>>
union SharedStorage {
  constexpr SharedStorage() : nothing() {}

  char nothing;
  Padded<T> padded;
};

template <class T>
union SharedStorage<T, false> {
  constexpr SharedStorage() : nothing() {}
  ~SharedStorage() {}

  char nothing;
  Padded<T> padded;
};

/// The memory of every `extern __shared__` array.
extern char dynamic_shared_storage[];

// Each returns a value so that a declaration can call it, at any scope.
bool declare_shared(const Variable& variable);
bool declare_dynamic_shared(const char* name, size_t element_bytes);
bool declare_global(const Variable& variable, bool host_may_touch);

template <class T>
bool declare_global(const char* name, T& variable, bool managed) {
  return declare_global(describe_variable(name, variable), managed || std::is_const_v<T>);
}

}  // namespace hip_emulator
