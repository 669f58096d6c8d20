#include "lab/source/location.hpp"

#include <charconv>

#include "support/text.hpp"

namespace stencil::lab {
namespace {

/// Reads the number that `text` begins with, and removes it. Returns 0 if there is none.
int take_number(std::string_view& text) {
  int number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

}  // namespace

std::optional<LocatedText> split_location(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    std::string_view rest = text.substr(at + 1);
    const int line = text[at] == ':' || text[at] == '(' ? take_number(rest) : 0;
    // A file's name has an extension, which tells it from a folder such as "course (1)".
    const std::string_view file = text.substr(0, at);
    const std::string_view name = file.substr(file.rfind('/') + 1);
    if (line <= 0 || !contains(name, ".") ||
        (text[at] == '(' && (name.ends_with(' ') || !rest.starts_with("):")))) {
      continue;
    }
    rest.remove_prefix(rest.starts_with(')') ? 1 : 0);
    while (rest.starts_with(':')) {
      rest.remove_prefix(1);
      take_number(rest);
    }
    return LocatedText{{std::string(file), line}, trim(rest)};
  }
  return std::nullopt;
}

}  // namespace stencil::lab
