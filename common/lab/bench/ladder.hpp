/// @file
/// Decides whose code a lesson's benchmarks get, and runs them.
#pragma once

#include <optional>

#include "lab/bench/options.hpp"
#include "lab/building/builder.hpp"
#include "lab/judging/judge.hpp"
#include "performance/formats.hpp"

namespace stencil::lab {

/// The benchmarks of one `lab bench`, lesson by lesson, on one back end.
class Ladder {
 public:
  /// Picks the GPU if one works. @throws Error if the options cannot be met here.
  Ladder(const Workspace& workspace, const BenchOptions& options);

  const Backend& backend() const { return backend_; }

  bool has_benchmarks(const Lesson& lesson) const;

  /// Checks the learner's code, and measures it if it passes. If it does not, a lesson that was
  /// asked for by name gets no figures, and any other gets the reference's. A note says which.
  performance::LessonFigures climb(const Lesson& lesson);

  /// Says whether code was found wrong that was asked for by name, or that had passed its checks.
  bool found_wrong_code() const { return found_wrong_code_; }

 private:
  std::vector<performance::Job> jobs_for(const Lesson& lesson) const;
  performance::LessonFigures run(const Lesson& lesson, const fs::path& yours) const;
  performance::LessonFigures run_yours(const Lesson& lesson);

  const Workspace& workspace_;
  const BenchOptions& options_;
  Backend backend_;
  std::optional<Judge> judge_;
  bool found_wrong_code_ = false;
};

}  // namespace stencil::lab
