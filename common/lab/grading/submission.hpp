/// @file
/// Finds the exercise files in a folder as a student sent it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/grading/grades.hpp"

namespace stencil::lab {

/// Returns a student for each folder, named after it. Namesakes get their parent folders too.
std::vector<Student> enrol(const std::vector<std::string>& folders);

/// What a submission holds for one lesson.
struct Answer {
  std::optional<std::string> text;  ///< With no BOM and with LF; empty if there is none to check.
  LessonMark mark;                  ///< The file's name, or else why there is none.
};

/// The files in one student's folder.
class Submission {
 public:
  /// Lists the files. `course` are all lessons, graded or not.
  Submission(fs::path folder, const std::vector<Lesson>& course);

  Answer answer(const Lesson& lesson, const std::string& skeleton) const;

 private:
  void list(const fs::path& relative);
  bool is_for(const Lesson& lesson, const fs::path& file) const;
  Answer read(const fs::path& file) const;
  std::string describe_absence(const Lesson& lesson) const;

  fs::path folder_;
  const std::vector<Lesson>& course_;
  std::vector<fs::path> files_;  ///< Relative to the folder.
  std::string fault_;            ///< Why the list may be incomplete.
};

/// Returns why `source` may not be compiled: it includes more than headers on the include path.
std::optional<std::string> forbidden_include(std::string_view source);

}  // namespace stencil::lab
