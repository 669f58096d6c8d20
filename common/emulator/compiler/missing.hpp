/// @file
/// Tells a program that needs more than the emulator has from one with a mistake in it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stencil::compiler {

/// Returns one error to print in place of `log`, the output of a failed compiler or linker, if that
/// stumbled over a real part of HIP or CUDA.
std::optional<std::string> explain_missing(std::string_view log);

}  // namespace stencil::compiler
