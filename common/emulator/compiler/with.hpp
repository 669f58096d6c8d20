/// @file
/// The environment in which an unchanged Makefile or CMake project finds the emulator.
#pragma once

#include <map>
#include <string>

namespace stencil::compiler {

/// Returns the variables to set, with hipcc and nvcc standing for lab-cc.
std::map<std::string, std::string> project_environment();

}  // namespace stencil::compiler
