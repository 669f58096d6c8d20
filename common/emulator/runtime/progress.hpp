/// @file
/// Tells the user of a program when its kernels take long, and how far they have come.
#pragma once

#include <cstdint>

namespace hip_emulator {

/// Lasts as long as one launch. In a harness it does nothing.
class LaunchProgress {
 public:
  LaunchProgress(const char* kernel, std::uint64_t blocks, unsigned threads_per_block);
  LaunchProgress(const LaunchProgress&) = delete;
  LaunchProgress& operator=(const LaunchProgress&) = delete;
  ~LaunchProgress();
};

}  // namespace hip_emulator
