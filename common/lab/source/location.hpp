/// @file
/// Source locations in the messages of other tools.
#pragma once

#include <optional>
#include <string_view>

#include "emulator/diagnostics/diagnostics.hpp"

namespace stencil::lab {

/// A location, and the text behind it.
struct LocatedText {
  diagnostics::Location where;
  std::string_view rest;
};

/// Reads "FILE:LINE", "FILE:LINE:COLUMN" or "FILE(LINE)" at the start of `text`.
std::optional<LocatedText> split_location(std::string_view text);

}  // namespace stencil::lab
