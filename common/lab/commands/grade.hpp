/// @file
/// The instructor's commands: grade and gradescope.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace stencil::lab {

/// The settings file, and the options that override it.
struct AssignmentOptions {
  std::string settings;
  std::optional<std::string> lessons;
  std::optional<std::uint32_t> seed;
};

/// The command line of `lab grade`.
struct GradeOptions {
  std::vector<std::string> folders;
  AssignmentOptions assignment;
  int jobs = 0;      ///< Zero for one a core.
  int deadline = 0;  ///< Seconds for the whole run; zero for no limit.
  std::string store;
  std::string csv;
  std::string html;
  std::string json;
  std::string gradescope;
};

/// Returns `passed` if every student has a score, however low.
Exit grade_folders(const GradeOptions& options);

/// Writes a Gradescope autograder to `zip`.
Exit make_autograder(const std::string& zip, const AssignmentOptions& options);

}  // namespace stencil::lab
