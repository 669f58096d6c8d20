/// @file
/// Lets a test name a line of a source file by a comment, so that edits do not break it.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>

namespace stencil::testing {

/// Returns the number of the line of `file` that ends in "// at: MARK".
inline int marked_line(const std::string& file, const std::string& mark) {
  std::ifstream source(file);
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.ends_with("// at: " + mark)) {
      return number;
    }
  }
  throw std::invalid_argument(file + " has no line marked " + mark);
}

}  // namespace stencil::testing
