/// @file
/// Holds the includes in `common/` to the table of folders in `docs/architecture.md`.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace stencil::layers {

/// Returns a line for each fault in `checkout`: a folder with no row, an include that its row does
/// not allow, a dependency that no include bears out, or a cycle. Cycles are also sought among the
/// parts of `lab/` and of `emulator/`.
std::vector<std::string> find_faults(const fs::path& checkout);

}  // namespace stencil::layers
