#include "page.hpp"

#include <algorithm>
#include <sstream>

#include "support/files.hpp"
#include "support/text.hpp"

namespace stencil::pages {
namespace {

constexpr std::string_view gap = "...";

Block open_block(const fs::path& page, std::string_view language, std::string_view before) {
  Block block{.page = page, .language = std::string(trim(language))};
  if (before.starts_with("<!--") && before.ends_with("-->")) {
    const std::string_view comment = before.substr(4, before.size() - 7);
    const std::size_t colon = comment.find(':');
    block.kind = trim(comment.substr(0, colon));
    block.source = colon == nowhere ? "" : trim(comment.substr(colon + 1));
  }
  if (block.kind == "check" && !contains(block.source, "/")) {
    block.source = page.parent_path().filename() / block.source;
  }
  return block;
}

std::string without_spacing(std::string_view line) {
  std::istringstream words{std::string(line)};
  std::string result;
  for (std::string word; words >> word;) {
    result += (result.empty() ? "" : " ") + word;
  }
  return result;
}

/// Whether `line` is `pattern`, with any text for each gap.
bool fits(std::string_view pattern, std::string_view line) {
  const std::size_t start = pattern.find(gap);
  if (start == nowhere) {
    return pattern == line;
  }
  if (!line.starts_with(trim(pattern.substr(0, start)))) {
    return false;
  }
  const std::string_view rest = trim(pattern.substr(start + gap.size()));
  for (std::size_t at = trim(pattern.substr(0, start)).size(); at <= line.size(); ++at) {
    if (fits(rest, line.substr(at))) {
      return true;
    }
  }
  return false;
}

/// For each line of the original, and for its end: whether the quote can go on there.
using Places = std::vector<bool>;

Places after_a_gap(Places places) {
  std::fill(std::find(places.begin(), places.end(), true), places.end(), true);
  return places;
}

Places after_a_line(const Places& places, const std::string& pattern,
                    const std::vector<std::string>& original) {
  Places next(places.size());
  for (std::size_t i = 0; i < original.size(); ++i) {
    const bool may_be_left_out = original[i].empty() || original[i].starts_with("//");
    next[i + 1] = (places[i] && fits(pattern, original[i])) || (next[i] && may_be_left_out);
  }
  return next;
}

}  // namespace

std::string Block::complain(const std::string& message, int offset) const {
  return page + ":" + std::to_string(line + offset) + ": " + message;
}

Page parse_page(const fs::path& name, std::string_view text) {
  Page page{name};
  std::string_view fence;
  std::string_view before;
  for (const std::string_view whole : split_lines(text)) {
    const std::string_view line = trim(whole);
    const bool is_prose = fence.empty() && !line.starts_with("```");
    page.prose.emplace_back(is_prose ? whole : "");
    if (is_prose) {
      before = line.empty() ? before : line;
    } else if (fence.empty()) {
      fence = line.substr(0, line.find_first_not_of('`'));
      page.blocks.push_back(open_block(name, line.substr(fence.size()), before));
      page.blocks.back().line = static_cast<int>(page.prose.size());
    } else if (line == fence) {
      fence = before = {};
    } else {
      page.blocks.back().lines.emplace_back(whole);
    }
  }
  return page;
}

std::vector<Page> read_pages(const fs::path& course) {
  std::vector<fs::path> names{"README.md"};
  for (const char* folder : {"docs", "lessons", "solutions"}) {
    for (const auto& entry : fs::recursive_directory_iterator(
             course / folder, fs::directory_options::follow_directory_symlink)) {
      if (entry.path().extension() == ".md") {
        names.push_back(entry.path().lexically_relative(course));
      }
    }
  }
  std::ranges::sort(names);
  std::vector<Page> pages;
  pages.reserve(names.size());
  for (const fs::path& name : names) {
    pages.push_back(parse_page(name, read_file(course / name)));
  }
  return pages;
}

Complaints compare(const Block& block, std::string_view original) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(original)) {
    lines.push_back(without_spacing(line));
  }
  Places places(lines.size() + 1, true);
  int offset = 0;
  int compared = 0;
  for (const std::string& line : block.lines) {
    const std::string pattern = without_spacing(line);
    ++offset;
    if (pattern == gap || pattern == "// ...") {
      places = after_a_gap(places);
    } else if (!pattern.empty() && !pattern.starts_with("$ ")) {
      places = after_a_line(places, pattern, lines);
      ++compared;
    }
    if (std::find(places.begin(), places.end(), true) == places.end()) {
      const char* fault = compared == 1 ? "' is not in '" : "' does not come next in '";
      return {block.complain("'" + pattern + fault + block.source + "'", offset)};
    }
  }
  return compared > 0 ? Complaints{} : Complaints{block.complain("the block quotes nothing")};
}

void append(Complaints& all, const Complaints& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace stencil::pages
