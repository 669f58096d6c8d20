/// @file
/// NVTX's markers. As on a GPU with no profiler attached, they do nothing. Valid as C and C++11.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE };
enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE
};

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration* nvtxDomainHandle_t;

typedef struct nvtxEventAttributes_t {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
    const wchar_t* unicode;
  } message;
} nvtxEventAttributes_t;

// clang-format off
#define STENCIL_UNUSED __attribute__((unused))
#define STENCIL_EVENT const nvtxEventAttributes_t* event STENCIL_UNUSED
#define STENCIL_DOMAIN nvtxDomainHandle_t domain STENCIL_UNUSED
#define STENCIL_NAME const char* name STENCIL_UNUSED

static inline void nvtxMarkA(STENCIL_NAME) {}
static inline void nvtxMarkEx(STENCIL_EVENT) {}
static inline int nvtxRangePushA(STENCIL_NAME) { return 0; }
static inline int nvtxRangePushEx(STENCIL_EVENT) { return 0; }
static inline int nvtxRangePop(void) { return 0; }
static inline nvtxRangeId_t nvtxRangeStartA(STENCIL_NAME) { return 0; }
static inline nvtxRangeId_t nvtxRangeStartEx(STENCIL_EVENT) { return 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range STENCIL_UNUSED) {}
static inline void nvtxNameCategoryA(uint32_t category STENCIL_UNUSED, STENCIL_NAME) {}
static inline void nvtxNameOsThreadA(uint32_t thread STENCIL_UNUSED, STENCIL_NAME) {}
static inline void nvtxNameCudaDeviceA(int device STENCIL_UNUSED, STENCIL_NAME) {}
static inline void nvtxNameCudaStreamA(const void* stream STENCIL_UNUSED, STENCIL_NAME) {}
static inline void nvtxNameCudaEventA(const void* event STENCIL_UNUSED, STENCIL_NAME) {}
static inline nvtxDomainHandle_t nvtxDomainCreateA(STENCIL_NAME) { return NULL; }
static inline void nvtxDomainDestroy(STENCIL_DOMAIN) {}
static inline void nvtxDomainMarkEx(STENCIL_DOMAIN, STENCIL_EVENT) {}
static inline int nvtxDomainRangePushEx(STENCIL_DOMAIN, STENCIL_EVENT) { return 0; }
static inline int nvtxDomainRangePop(STENCIL_DOMAIN) { return 0; }
// clang-format on

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#define nvtxDomainCreate nvtxDomainCreateA
