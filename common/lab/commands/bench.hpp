/// @file
/// `lab bench`.
#pragma once

#include "lab/bench/options.hpp"
#include "support/error.hpp"

namespace stencil::lab {

Exit bench_lessons(BenchOptions options);

}  // namespace stencil::lab
