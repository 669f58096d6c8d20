#include "emulator/compiler/missing.hpp"

#include <algorithm>

#include "emulator/names/names.hpp"
#include "support/text.hpp"

namespace stencil::compiler {
namespace {

constexpr auto npos = std::string_view::npos;

/// Something that a program uses, and the feature that it belongs to.
struct Lack {
  std::string subject;
  std::string_view feature;
};

bool contains_any(std::string_view line, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(line, part); });
}

/// Returns the "FILE:LINE" that `line` starts with, or nothing.
std::string place_of(std::string_view line) {
  for (auto colon = line.find(':'); colon != npos; colon = line.find(':', colon + 1)) {
    const auto end = std::min(line.find_first_not_of("0123456789", colon + 1), line.size());
    if (end > colon + 1) {
      return std::string(line.substr(0, end));
    }
  }
  return "";
}

/// Returns the plain name in the first quotes of `text`.
std::string quoted_name(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("'`"), text.size() - 1) + 1);
  text = text.substr(0, text.find_first_of("'(<"));
  return std::string(text.substr(text.find_last_of(": ") + 1));
}

Lack lack_of(const std::string& word) {
  return {word, names::missing_feature(word)};
}

/// Looks at one message. The feature is empty unless it is about something that is missing.
Lack lack_in(std::string_view line) {
  constexpr std::string_view fatal = "fatal error: ";
  if (const auto end = line.find(": No such file"); end != npos && contains(line, fatal)) {
    const auto start = line.find(fatal) + fatal.size();
    return lack_of("<" + std::string(line.substr(start, end - start)) + ">");
  }
  if (contains_any(line, {"in 'asm'", "in an 'asm'", "invalid 'asm'", ": Error: "})) {
    return {"this inline assembly", "the instructions of a real GPU"};
  }
  const std::string_view message =
      line.substr(std::min({line.find("error: "), line.find("undefined reference"), line.size()}));
  if (const auto member = message.find("has no member named"); member != npos) {
    return {
        quoted_name(message.substr(member)),
        names::missing_feature(quoted_name(message) + "." + quoted_name(message.substr(member)))};
  }
  return contains_any(message, {"not declared", "not been declared", "undeclared", "does not name",
                                "is not a member", "no arguments to", "unknown type name",
                                "implicit declaration", "undefined reference"})
             ? lack_of(quoted_name(message))
             : Lack();
}

/// A real toolkit's header may lie in a system folder, and then fails in a way of its own.
Lack lack_of_system_header(const std::string& place) {
  constexpr std::string_view folder = "/include/";
  const auto start = place.rfind(folder);
  if (start == npos || contains(place, "/toolkit/include/")) {
    return {};
  }
  const std::string file = place.substr(start + folder.size());
  return lack_of("<" + file.substr(0, file.rfind(':')) + ">");
}

std::string as_error(const std::string& place, const Lack& lack) {
  return (place.empty() ? "lab-cc" : place) + ": error: " + lack.subject +
         " is not supported: the emulator lacks " + std::string(lack.feature) + " [unsupported]\n";
}

}  // namespace

std::optional<std::string> explain_missing(std::string_view log) {
  if (contains(log, "undefined reference") && contains(log, "RegisterFatBinary")) {
    return "lab-cc: error: an object or a library here was compiled for a real GPU. Remove what "
           "the earlier build has left, as `make clean` does, and build again\n";
  }
  std::vector<std::string> includers;  // Of the file that the next message is about, inner first.
  for (std::string_view line : split_lines(log)) {
    if (line.starts_with("In file included from ") ||
        (line.starts_with("     ") && trim(line).starts_with("from "))) {
      includers.push_back(place_of(line.substr(line.find("from ") + 5)));
      continue;
    }
    if (line.starts_with(' ') || !contains_any(line, {"rror: ", "undefined reference"})) {
      continue;
    }
    line.remove_prefix(contains(line, "ld: ") ? line.find("ld: ") + 4 : 0);
    includers.insert(includers.begin(), place_of(line));
    for (std::size_t outer = includers.size() - 1; outer > 0; --outer) {
      if (const Lack lack = lack_of_system_header(includers[outer - 1]); !lack.feature.empty()) {
        return as_error(includers[outer], lack);
      }
    }
    if (const Lack lack = lack_in(line); !lack.feature.empty()) {
      return as_error(includers.front(), lack);
    }
    includers.clear();
  }
  return std::nullopt;
}

}  // namespace stencil::compiler
