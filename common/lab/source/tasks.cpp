#include "lab/source/tasks.hpp"

#include <algorithm>
#include <tuple>

#include "lab/source/functions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

std::string slice(std::string_view text, std::size_t begin, std::size_t end) {
  return std::string(text.substr(begin, end - begin));
}

/// Returns the learner's version of `wanted`, one of the functions in `original`, or null.
/// Among overloads the most similar one wins.
const Function* counterpart(const Function& wanted, const Outline& original,
                            const Outline& edited) {
  const auto is_other_overload = [&](const Function& candidate) {
    return std::ranges::any_of(original.functions, [&](const Function& other) {
      return &other != &wanted && other.name == wanted.name &&
             other.parameters == candidate.parameters;
    });
  };
  const auto likeness = [&](const Function& candidate) {
    const std::string& ours = wanted.parameters;
    const std::string& theirs = candidate.parameters;
    return std::tuple(ours == theirs,
                      std::ranges::count(ours, ',') == std::ranges::count(theirs, ','),
                      std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  };
  const Function* best = nullptr;
  for (const Function& candidate : edited.functions) {
    if (candidate.name == wanted.name && !is_other_overload(candidate) &&
        (best == nullptr || likeness(candidate) > likeness(*best))) {
      best = &candidate;
    }
  }
  return best;
}

/// A change to a text.
struct Edit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

/// Places `text`, the definition of `missing`, before the functions that may call it.
Edit insertion(const Function& missing, const std::string& text, const Outline& solution,
               const Outline& edited, std::size_t file_size) {
  const auto suits = [&](const Scope& scope) {
    return scope.name == missing.scope.name && (missing.scope.is_local || !scope.is_local);
  };
  for (const Function& later : solution.functions) {
    const Function* next = counterpart(later, solution, edited);
    if (later.begin > missing.begin && next != nullptr && suits(next->scope)) {
      return {next->comment, next->comment, text + "\n\n"};
    }
  }
  for (auto end = edited.scope_ends.rbegin(); end != edited.scope_ends.rend(); ++end) {
    if (suits(end->scope)) {
      return {end->offset, end->offset, text + "\n\n"};
    }
  }
  const std::string& scope = missing.scope.name;
  return {file_size, file_size,
          scope.empty()
              ? "\n" + text + "\n"
              : "\nnamespace " + scope.substr(0, scope.size() - 2) + " {\n\n" + text + "\n\n}\n"};
}

Outline outline_or_throw(std::string_view text, const std::string& file) {
  Outline result = outline(text);
  if (!result.problem.empty()) {
    throw Error(Exit::wrong, file + ":" + std::to_string(result.problem_line) + ": " +
                                 result.problem +
                                 "\nRepair that first, or start again with `lab reset`. "
                                 "The file has not been changed.");
  }
  return result;
}

}  // namespace

bool is_untouched(std::string_view learner, std::string_view skeleton, const std::string& task) {
  const Outline original = outline(skeleton);
  const Outline edited = outline(learner);
  bool owns_any = false;
  for (const Function& function : original.functions) {
    if (contains(slice(skeleton, function.begin, function.end), "// TODO(" + task + "):")) {
      const Function* theirs = counterpart(function, original, edited);
      if (theirs == nullptr || theirs->code != function.code) {
        return false;
      }
      owns_any = true;
    }
  }
  return owns_any;
}

std::string fill_in(std::string learner, const MarkedSolution& marked, const std::string& task,
                    const std::string& file) {
  const auto first_break = learner.find('\n');
  const bool uses_crlf = first_break != std::string::npos && learner.find("\r\n") < first_break;
  const Outline solution = outline_or_throw(marked.solution, "the solution");
  bool owns_any = false;
  for (const Function& function : solution.functions) {
    if (std::ranges::none_of(marked.regions, [&](const Region& region) {
          return region.task == task && function.begin < region.offset &&
                 region.offset < function.end;
        })) {
      continue;
    }
    owns_any = true;
    const Outline edited = outline_or_throw(learner, file);
    const Function* theirs = counterpart(function, solution, edited);
    const Edit edit =
        theirs != nullptr
            ? Edit{theirs->begin, theirs->end, slice(marked.solution, function.begin, function.end)}
            : insertion(function, slice(marked.solution, function.comment, function.end), solution,
                        edited, learner.size());
    learner.replace(edit.begin, edit.end - edit.begin,
                    uses_crlf ? replace_all(edit.text, "\n", "\r\n") : edit.text);
  }
  if (!owns_any) {
    throw Error(Exit::environment, "the solution has no function with a region for task " + task);
  }
  return learner;
}

}  // namespace stencil::lab
