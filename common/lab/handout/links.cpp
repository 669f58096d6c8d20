/// @file
/// A workspace has only a part of the course, so some links on its pages would lead nowhere.
#include <algorithm>

#include "lab/handout/handout.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

constexpr auto no_place = std::string_view::npos;

/// `target` is what stands between a link's round brackets.
bool leads_somewhere(std::string_view target, const fs::path& page, const Handout& handout) {
  const std::string_view file = target.substr(0, target.find_first_of("# "));
  if (file.empty() || contains(file, ":")) {
    return true;
  }
  const fs::path path = (page.parent_path() / replace_all(file, "%20", " ")).lexically_normal();
  const std::string folder = path / "";
  return handout.contains(path) || std::ranges::any_of(handout, [&](const auto& entry) {
           return entry.first.native().starts_with(folder);
         });
}

/// Returns the end of the code that starts at `at`. Spans and blocks both end as they begin.
std::size_t end_of_code(std::string_view text, std::size_t at) {
  const std::string_view ticks = text.substr(at, text.find_first_not_of('`', at) - at);
  const std::size_t closing = text.find(ticks, at + ticks.size());
  return (closing == no_place ? at : closing) + ticks.size();
}

}  // namespace

std::string without_dead_links(std::string_view text, const fs::path& page,
                               const Handout& handout) {
  std::string result;
  std::size_t label = no_place;  // Where the last open square bracket stands in `result`.
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    next = text[at] == '`' ? end_of_code(text, at) : at + 1;
    if (text[at] == '[') {
      label = result.size();
    } else if (text[at] == ']') {
      const std::size_t start = std::exchange(label, no_place);
      const std::size_t end = text.substr(at).starts_with("](") ? text.find(')', at) : no_place;
      if (start != no_place && end != no_place &&
          !leads_somewhere(text.substr(at + 2, end - at - 2), page, handout)) {
        result.erase(start, 1);
        next = end + 1;
        continue;
      }
    }
    result += text.substr(at, next - at);
  }
  return result;
}

}  // namespace stencil::lab
