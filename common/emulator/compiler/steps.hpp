/// @file
/// The way from sources to a program: preprocess, translate, compile, link.
#pragma once

#include "emulator/compiler/job.hpp"

namespace stencil::compiler {

/// Does `job`, and returns whether it worked. The tools' messages go to standard error.
bool build(Job job);

}  // namespace stencil::compiler
