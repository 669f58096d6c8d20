/// @file
/// Building and running a program in front of the user.
#pragma once

#include "lab/building/builder.hpp"
#include "support/process.hpp"

namespace stencil::lab {

/// Builds, and shows the compiler's findings on standard error. @throws Error if it does not build.
Build build_or_stop(const BuildRequest& request);

/// Runs `command` on the terminal, and returns its exit status, or 1 after a signal or `limit`.
int hand_over(const Command& command, bool has_launcher, Seconds limit = Seconds::max());

}  // namespace stencil::lab
