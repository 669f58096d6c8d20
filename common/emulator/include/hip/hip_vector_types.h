/// @file
/// `float4`, `double2` and the other short vectors. The types are valid as C and as C++11.
#pragma once

#define STENCIL_ALIGN_2(T) __attribute__((aligned(2 * sizeof(T))))
#define STENCIL_ALIGN_4(T) __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16)))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
// clang-format off
#ifdef __cplusplus
template <class T, int N> struct HIP_vector_type;
template <class T> struct HIP_vector_type<T, 1> { T x; };
template <class T> struct STENCIL_ALIGN_2(T) HIP_vector_type<T, 2> { T x, y; };
template <class T> struct HIP_vector_type<T, 3> { T x, y, z; };
template <class T> struct STENCIL_ALIGN_4(T) HIP_vector_type<T, 4> { T x, y, z, w; };

#define STENCIL_VECTOR_TYPE(name, T, N, alignment, ...) using name = HIP_vector_type<T, N>;
#define STENCIL_MAKER constexpr
#define STENCIL_RETURN(Type, ...) return {__VA_ARGS__}
#else
#define STENCIL_VECTOR_TYPE(name, T, N, alignment, ...) typedef struct alignment name { T __VA_ARGS__; } name;
#define STENCIL_MAKER static inline
#define STENCIL_RETURN(Type, ...) return (Type){__VA_ARGS__}
#endif

#define STENCIL_VECTOR_TYPES(name, T)                                                              \
  STENCIL_VECTOR_TYPE(name##1, T, 1, , x)                                                          \
  STENCIL_VECTOR_TYPE(name##2, T, 2, STENCIL_ALIGN_2(T), x, y)                                     \
  STENCIL_VECTOR_TYPE(name##3, T, 3, , x, y, z)                                                    \
  STENCIL_VECTOR_TYPE(name##4, T, 4, STENCIL_ALIGN_4(T), x, y, z, w)                               \
  STENCIL_MAKER name##1 make_##name##1(T x) { STENCIL_RETURN(name##1, x); }                        \
  STENCIL_MAKER name##2 make_##name##2(T x, T y) { STENCIL_RETURN(name##2, x, y); }                \
  STENCIL_MAKER name##3 make_##name##3(T x, T y, T z) { STENCIL_RETURN(name##3, x, y, z); }        \
  STENCIL_MAKER name##4 make_##name##4(T x, T y, T z, T w) { STENCIL_RETURN(name##4, x, y, z, w); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

STENCIL_VECTOR_TYPES(char, signed char)
STENCIL_VECTOR_TYPES(uchar, unsigned char)
STENCIL_VECTOR_TYPES(short, short)
STENCIL_VECTOR_TYPES(ushort, unsigned short)
STENCIL_VECTOR_TYPES(int, int)
STENCIL_VECTOR_TYPES(uint, unsigned)
STENCIL_VECTOR_TYPES(long, long)
STENCIL_VECTOR_TYPES(ulong, unsigned long)
STENCIL_VECTOR_TYPES(longlong, long long)
STENCIL_VECTOR_TYPES(ulonglong, unsigned long long)
STENCIL_VECTOR_TYPES(float, float)
STENCIL_VECTOR_TYPES(double, double)
#undef STENCIL_VECTOR_TYPES

#if defined(__cplusplus) && __cplusplus >= 201703L
#include <hip/detail/vector_operators.h>
#endif
