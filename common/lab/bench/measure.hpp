/// @file
/// Runs a lesson's benchmarks.
#pragma once

#include <string>

#include "lab/course/tree.hpp"
#include "performance/formats.hpp"
#include "support/error.hpp"

namespace stencil::lab {

/// The code under test went wrong in a benchmark.
struct BenchmarkFailure : Error {
  BenchmarkFailure(const std::string& message, bool yours)
      : Error(Exit::wrong, message), is_yours(yours) {}

  bool is_yours;  ///< Whether that was the learner's code, and not the reference.
};

/// Says whether the lesson has a benchmark of any of `kinds`.
bool has_benchmarks(const Tree& tree, const Lesson& lesson, const std::vector<std::string>& kinds);

/// The emulator counts in watched modules. Whatever is timed must run unwatched.
Watching watching_for(const performance::Job& job);

/// Runs `job`. `yours` is the learner's module, or empty. Every rank must see `scratch`.
/// @throws BenchmarkFailure, or an Error if the job or the machine is at fault.
performance::LessonFigures measure(const Tree& tree, const performance::Job& job,
                                   const fs::path& yours, const fs::path& scratch);

}  // namespace stencil::lab
