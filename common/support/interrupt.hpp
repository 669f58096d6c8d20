/// @file
/// Ctrl-C and its kin as an exception, so that owners stop their processes and remove their files.
#pragma once

#include <chrono>

namespace stencil {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// No std::exception, so that only main() catches it.
struct Interrupted {};

/// From now on SIGINT, SIGQUIT, SIGTERM, SIGHUP and SIGPIPE are noted and no longer fatal.
void defer_interrupts();

/// @throws Interrupted if one of these signals has arrived.
void stop_if_interrupted();

/// Sleeps. @throws Interrupted
void pause_for(Seconds time);

/// Ends the process by the signal that arrived, if one did, as a shell expects.
void die_if_interrupted();

}  // namespace stencil
