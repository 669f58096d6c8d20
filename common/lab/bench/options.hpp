/// @file
/// The options of `lab bench`.
#pragma once

#include <string>
#include <vector>

#include "performance/model.hpp"

namespace stencil::lab {

/// What to measure, and where to write the figures.
struct BenchOptions {
  std::vector<std::string> lessons;  ///< Empty for the whole ladder.
  bool solution = false;
  std::string backend;
  int size = 0;  ///< Zero for the back end's usual size.
  std::vector<int> overlap_sizes;
  std::string scaling;  ///< "strong", "weak" or empty.
  std::vector<int> ranks{1, 2, 4, 8};
  bool gpu_aware = false;
  bool model = false;
  performance::Network network;
  std::string json;
  std::string plot;
};

}  // namespace stencil::lab
