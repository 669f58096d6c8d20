/// @file
/// `make-skeleton SOLUTION OUTPUT` writes the skeleton of a marked solution.
#include <cstdio>
#include <exception>

#include "lab/source/regions.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) try {
  using namespace stencil;
  using namespace stencil::lab;
  if (argc != 3) {
    std::fputs("usage: make-skeleton SOLUTION OUTPUT\n", stderr);
    return 2;
  }
  write_file(argv[2], parse_regions(read_file(argv[1]), argv[1]).skeleton);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
