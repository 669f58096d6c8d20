/// @file
/// Look-ups in the API table, api.txt.
#pragma once

#include <string>
#include <string_view>

namespace stencil::names {

/// Returns `text` with each HIP name replaced by its CUDA name, where it has one.
std::string in_cuda_spelling(std::string_view text);

/// Returns what the emulator lacks, such as "graphs", if `word` belongs to that. A header is
/// written `<name>` and a library `-lname`. Returns nothing for any other word.
std::string_view missing_feature(const std::string& word);

}  // namespace stencil::names
