#include "emulator/names/names.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace stencil::names {
namespace {

/// A row of the table: a name that the emulator has, or a pattern for names that it lacks.
struct Row {
  std::string_view hip;
  std::string_view cuda;
  const char* pattern = nullptr;
  std::string_view feature;
};

#define HAS(hip, cuda) {hip, cuda},
#define LACKS(pattern, feature) {"", "", pattern, feature},
constexpr Row rows[] = {
#include "api_rows.inc"
};

bool is_in_name(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_';
}

}  // namespace

std::string in_cuda_spelling(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word(
        text.begin(), std::max(std::ranges::find_if_not(text, is_in_name), text.begin() + 1));
    const Row* const row = std::ranges::find(rows, word, &Row::hip);
    result += row != std::end(rows) && word != "-" && row->cuda != "-" ? row->cuda : word;
    text.remove_prefix(word.size());
  }
  return result;
}

std::string_view missing_feature(const std::string& word) {
  for (const Row& row : rows) {
    if (row.pattern != nullptr ? fnmatch(row.pattern, word.c_str(), 0) == 0
                               : word == row.hip || word == row.cuda) {
      return row.feature;
    }
  }
  return {};
}

}  // namespace stencil::names
