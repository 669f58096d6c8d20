#include "support/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/text.hpp"

namespace stencil {

std::string paint(Colour colour, std::string_view text) {
  if (isatty(STDOUT_FILENO) == 0 || !setting("NO_COLOR").empty() || setting("TERM") == "dumb") {
    return std::string(text);
  }
  return "\033[" + std::to_string(static_cast<int>(colour)) + "m" + std::string(text) + "\033[0m";
}

void say(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) {
    std::fputc('\n', stdout);
  }
  std::fflush(stdout);
}

void warn(std::string_view text) {
  std::fprintf(stderr, "lab: %s\n", printable(trim(text)).c_str());
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; }, '?');
  return result;
}

std::string excerpt(std::string_view text, std::size_t most) {
  constexpr std::size_t longest_line = 400;
  std::string result;
  for (std::string_view line : split_lines(text)) {
    if (most-- == 0) {
      return result + "[more lines are not shown]\n";
    }
    result += printable(line.substr(0, longest_line));
    result += line.size() > longest_line ? " [...]\n" : "\n";
  }
  return result;
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace stencil
