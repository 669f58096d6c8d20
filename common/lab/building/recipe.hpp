/// @file
/// The commands that build learner code, from the recipes in a tree's `exercise/`.
#pragma once

#include "lab/building/builder.hpp"
#include "support/process.hpp"

namespace stencil::lab {

/// Returns the commands that make `product`. Intermediate files go beside it.
std::vector<Command> build_commands(const BuildRequest& request, const fs::path& product);

}  // namespace stencil::lab
