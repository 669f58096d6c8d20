/// @file
/// Element-wise operators on the short vectors.
#pragma once

#include <hip/hip_vector_types.h>

#include <type_traits>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators.
namespace hip_emulator {

/// `T`, in a parameter from which no template argument is deduced.
template <class T>
using Same = std::enable_if_t<true, T>;

/// Calls `visit` with each element of `a` and the same element of `b`.
template <class T, int N, class Visit>
constexpr void for_each_element(HIP_vector_type<T, N>& a, HIP_vector_type<T, N> b, Visit visit) {
  visit(a.x, b.x);
  if constexpr (N > 1) {
    visit(a.y, b.y);
  }
  if constexpr (N > 2) {
    visit(a.z, b.z);
  }
  if constexpr (N > 3) {
    visit(a.w, b.w);
  }
}

/// Returns the vector whose elements are all `value`.
template <class T, int N>
constexpr HIP_vector_type<T, N> broadcast(T value) {
  HIP_vector_type<T, N> result{};
  for_each_element(result, result, [value](T& element, T) { element = value; });
  return result;
}

}  // namespace hip_emulator

// Operands go by value, so that a vector in memory is loaded and stored whole, as on a GPU.
#define STENCIL_VECTOR_OPERATOR(op, assign)                                            \
  template <class T, int N>                                                            \
  constexpr auto operator op(HIP_vector_type<T, N> a, HIP_vector_type<T, N> b) {       \
    hip_emulator::for_each_element(a, b, [](T& left, T right) { left assign right; }); \
    return a;                                                                          \
  }                                                                                    \
  template <class T, int N>                                                            \
  constexpr auto operator op(HIP_vector_type<T, N> a, hip_emulator::Same<T> b) {       \
    return a op hip_emulator::broadcast<T, N>(b);                                      \
  }                                                                                    \
  template <class T, int N>                                                            \
  constexpr auto operator op(hip_emulator::Same<T> a, HIP_vector_type<T, N> b) {       \
    return hip_emulator::broadcast<T, N>(a) op b;                                      \
  }                                                                                    \
  template <class T, int N, class Operand>                                             \
  constexpr auto& operator assign(HIP_vector_type<T, N>& a, Operand b) {               \
    return a = a op b;                                                                 \
  }

STENCIL_VECTOR_OPERATOR(+, +=)
STENCIL_VECTOR_OPERATOR(-, -=)
STENCIL_VECTOR_OPERATOR(*, *=)
STENCIL_VECTOR_OPERATOR(/, /=)
STENCIL_VECTOR_OPERATOR(%, %=)
STENCIL_VECTOR_OPERATOR(&, &=)
STENCIL_VECTOR_OPERATOR(|, |=)
STENCIL_VECTOR_OPERATOR(^, ^=)
STENCIL_VECTOR_OPERATOR(<<, <<=)
STENCIL_VECTOR_OPERATOR(>>, >>=)
#undef STENCIL_VECTOR_OPERATOR
// NOLINTEND(bugprone-macro-parentheses)

template <class T, int N>
constexpr auto operator-(HIP_vector_type<T, N> a) {
  return a * static_cast<T>(-1);
}

template <class T, int N>
constexpr bool operator==(HIP_vector_type<T, N> a, HIP_vector_type<T, N> b) {
  bool equal = true;
  hip_emulator::for_each_element(a, b, [&](T left, T right) { equal &= left == right; });
  return equal;
}

template <class T, int N>
constexpr bool operator!=(HIP_vector_type<T, N> a, HIP_vector_type<T, N> b) {
  return !(a == b);
}
