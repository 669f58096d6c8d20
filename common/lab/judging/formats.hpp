/// @file
/// The checker's report lines, and the files of `--json` and `--junit`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/judging/report.hpp"
#include "lab/judging/result.hpp"
#include "support/error.hpp"

namespace stencil::lab {

/// Replaces control characters, and bytes that are not UTF-8.
std::string as_utf8(std::string_view text);

/// Returns `text` for use in XML or HTML, as content or as an attribute in double quotes.
std::string escape_xml(std::string_view text);

/// Returns nothing for a line that is no event.
std::optional<Event> parse_event(std::string_view line);

/// All that one `lab check` found.
struct CheckSummary {
  bool solution = false;
  std::vector<LessonResult> lessons;
  Exit exit = Exit::passed;
  std::string error;  ///< Why the check stopped early; empty if it did not.
};

std::string to_json(const CheckSummary& summary);

std::string to_junit(const CheckSummary& summary);

}  // namespace stencil::lab
