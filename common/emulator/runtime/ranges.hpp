/// @file
/// The ranges of memory that a copy or a message covers.
#pragma once

#include "emulator/runtime/regions.hpp"

namespace hip_emulator {

/// One side of a transfer: rows a pitch apart, in slices.
struct Rows {
  Address start = 0;
  hipExtent extent{};
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;

  std::size_t count() const { return extent.height * extent.depth; }
  std::size_t bytes() const { return extent.width * count(); }
  Address row(std::size_t n) const {
    return start + n / extent.height * slice_pitch + n % extent.height * pitch;
  }
  /// Returns the distance from the first byte to just past the last.
  std::size_t reach() const { return row(count() - 1) + extent.width - start; }
};

/// Reports and returns false if the range that `call` reads or writes is freed or overruns
/// `region`.
bool check_range(std::string_view call, bool writes, const Region& region, Address start,
                 std::size_t bytes);

}  // namespace hip_emulator
