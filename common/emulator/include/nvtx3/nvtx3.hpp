/// @file
/// The common part of NVTX's C++ markers, which do nothing.
#pragma once

#include <nvToolsExt.h>

#define NVTX3_FUNC_RANGE()

namespace nvtx3 {

struct scoped_range {
  template <class... Attributes>
  explicit scoped_range(const Attributes&...) {}
};

struct rgb {
  unsigned char red, green, blue;
};

template <class... Attributes>
void mark(const Attributes&...) {}

}  // namespace nvtx3
