/// @file
/// Prints the translation of a preprocessed file, for a linter or for a curious reader.
#include "emulator/translator/translate.hpp"

#include <iostream>

#include "support/files.hpp"

int main(int argc, char** argv) try {
  std::cout << stencil::translator::translate(
      stencil::read_file(argc == 2 ? argv[1] : "/dev/stdin"));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
