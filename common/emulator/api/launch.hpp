/// @file
/// Learning of a kernel without running it.
#pragma once

#include <functional>

namespace hip_emulator {

/// Returns the most threads that a block of the kernel may have. `call` calls it, in vain.
unsigned thread_limit_of(const std::function<void()>& call);

}  // namespace hip_emulator
