/// @file
/// roctx's markers. As on a GPU with no profiler attached, they do nothing. Valid as C and C++11.
#pragma once

#include <stdint.h>

typedef uint64_t roctx_range_id_t;
typedef uint64_t roctx_thread_id_t;

// clang-format off
#define STENCIL_UNUSED __attribute__((unused))

static inline void roctxMarkA(const char* name STENCIL_UNUSED) {}
static inline int roctxRangePushA(const char* name STENCIL_UNUSED) { return 0; }
static inline int roctxRangePop(void) { return 0; }
static inline roctx_range_id_t roctxRangeStartA(const char* name STENCIL_UNUSED) { return 0; }
static inline void roctxRangeStop(roctx_range_id_t range STENCIL_UNUSED) {}
static inline int roctxProfilerPause(roctx_thread_id_t thread STENCIL_UNUSED) { return 0; }
static inline int roctxProfilerResume(roctx_thread_id_t thread STENCIL_UNUSED) { return 0; }
static inline int roctxNameOsThread(const char* name STENCIL_UNUSED) { return 0; }
static inline void roctracer_start(void) {}
static inline void roctracer_stop(void) {}
// clang-format on

#define roctxMark roctxMarkA
#define roctxRangePush roctxRangePushA
#define roctxRangeStart roctxRangeStartA
