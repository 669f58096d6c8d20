/// @file
/// The math functions and intrinsics that HIP adds to those of C. The fast ones are exact here.
#pragma once

#include <math.h>

#include <type_traits>

// Like fmin and fmax, these prefer a number to NaN.
template <class A, class B,
          class = std::enable_if_t<std::is_arithmetic_v<std::common_type_t<A, B>>>>
constexpr auto min(A a, B b) {
  const std::common_type_t<A, B> left = a;
  const std::common_type_t<A, B> right = b;
  return right < left || __builtin_isnan(static_cast<double>(left)) ? right : left;
}

template <class A, class B,
          class = std::enable_if_t<std::is_arithmetic_v<std::common_type_t<A, B>>>>
constexpr auto max(A a, B b) {
  const std::common_type_t<A, B> left = a;
  const std::common_type_t<A, B> right = b;
  return right > left || __builtin_isnan(static_cast<double>(left)) ? right : left;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

// CUDA's hints on caching.
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldlu __ldg
#define __stwb(address, value) static_cast<void>(*(address) = (value))
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb
#define __builtin_assume(condition) static_cast<void>(0)

// Clang's hints that data will not be used again.
#define __builtin_nontemporal_load(address) (*(address))
#define __builtin_nontemporal_store(value, address) static_cast<void>(*(address) = (value))

// glibc declares these names and does not export them, so they have to be macros.
#define __sinf(x) sinf(x)
#define __cosf(x) cosf(x)
#define __tanf(x) tanf(x)
#define __expf(x) expf(x)
#define __exp10f(x) exp10f(x)
#define __logf(x) logf(x)
#define __log2f(x) log2f(x)
#define __log10f(x) log10f(x)
#define __powf(x, y) powf(x, y)
#define __sincosf(x, sine, cosine) sincosf(x, sine, cosine)

// A table reads best with one function a line.
// clang-format off

// Newer C libraries have some of this group. Being templates, ours give way to theirs.
template <class = void> double rsqrt(double x) { return 1 / sqrt(x); }
template <class = void> float rsqrtf(float x) { return 1 / sqrtf(x); }
template <class = void> double sinpi(double x) { return sin(M_PI * remainder(x, 2)); }
template <class = void> float sinpif(float x) { return sinpi(x); }
template <class = void> double cospi(double x) { return cos(M_PI * remainder(x, 2)); }
template <class = void> float cospif(float x) { return cospi(x); }

inline double rcbrt(double x) { return 1 / cbrt(x); }
inline float rcbrtf(float x) { return 1 / cbrtf(x); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm3df(float x, float y, float z) { return norm3d(x, y, z); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline float rnorm3df(float x, float y, float z) { return rnorm3d(x, y, z); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float normcdff(float x) { return normcdf(x); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return rsqrt(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(unsigned high, unsigned low) { return __longlong_as_double((1ULL << 32) * high + low); }
inline int __float2int_rn(float x) { return rintf(x); }
inline int __float2int_rz(float x) { return x; }
inline int __float2int_rd(float x) { return floorf(x); }
inline int __float2int_ru(float x) { return ceilf(x); }
inline unsigned __float2uint_rn(float x) { return rintf(x); }
inline unsigned __float2uint_rz(float x) { return x; }
inline int __double2int_rn(double x) { return rint(x); }
inline int __double2int_rz(double x) { return x; }
inline int __double2int_rd(double x) { return floor(x); }
inline int __double2int_ru(double x) { return ceil(x); }
inline float __double2float_rn(double x) { return x; }
inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline double __int2double_rn(int x) { return x; }

inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline unsigned __ffs(int x) { return __builtin_ffs(x); }
inline unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __mul24(int x, int y) { return 1LL * (x << 8 >> 8) * (y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t{x} * y >> 64; }
inline int __hadd(int x, int y) { return (0LL + x + y) >> 1; }
inline unsigned __bitextract_u32(unsigned x, unsigned start, unsigned bits) { return x >> (start & 31) & ((1U << (bits & 31)) - 1); }
inline unsigned long long __bitextract_u64(unsigned long long x, unsigned start, unsigned bits) { return x >> (start & 63) & ((1ULL << (bits & 63)) - 1); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned bits) { return ((1ULL << 32) * high + low) << (bits & 31) >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned bits) { return ((1ULL << 32) * high + low) >> (bits & 31); }
inline unsigned __sad(int x, int y, unsigned z) { return z + max(x, y) - min(x, y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return z + max(x, y) - min(x, y); }

// clang-format on

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) {
    reversed = reversed << 1 | (x >> bit & 1);
  }
  return reversed;
}

inline unsigned __brev(unsigned x) {
  return __brevll(x) >> 32;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= (((1ULL << 32) * high + low) >> 8 * (choice >> 4 * byte & 7) & 0xff) << 8 * byte;
  }
  return result;
}

inline void __trap() {
  __builtin_abort();
}

/// Threads take turns, so there is nothing to wait for.
template <class = void>
void __nanosleep(unsigned) {}
