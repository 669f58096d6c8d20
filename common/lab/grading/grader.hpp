/// @file
/// Grades a class, several files at a time, and keeps each result for the next run.
#pragma once

#include <functional>
#include <vector>

#include "lab/grading/grades.hpp"

namespace stencil::lab {

/// Where marks are kept, and how much of the machine grading may take.
struct GraderOptions {
  fs::path store;  ///< The folder of stored marks.
  int jobs = 1;
  Seconds time = Seconds::max();  ///< What is not done by then is not graded.
};

/// Fills in the marks of `students`, and passes each to `finished`, in order. `course` are all
/// lessons. Returns how many files were checked, as opposed to found in the store.
/// @throws Error if the course is not built.
int grade_class(const Assignment& assignment, const std::vector<Lesson>& course,
                std::vector<Student>& students, const GraderOptions& options,
                const std::function<void(const Student&)>& finished);

}  // namespace stencil::lab
