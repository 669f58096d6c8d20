/// @file
/// Merges the events that the ranks of one checker run wrote.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/judging/result.hpp"

namespace stencil::lab {

/// One line of a rank's report.
struct Event {
  std::string type;  ///< Such as "case" or "verdict".
  TaskResult task;   ///< Whatever the event says about a task; a diagnostic is its only one.
};

/// Appends `diagnostic`, unless `list` has one of its kind for the same line.
void add_once(std::vector<Diagnostic>& list, const Diagnostic& diagnostic);

/// The events of all ranks of one checker run.
class Report {
 public:
  /// `tasks` are those that the checker was asked for.
  explicit Report(std::vector<std::string> tasks) : tasks_(std::move(tasks)) {}

  void add(int rank, const Event& event);

  /// Says whether any rank got as far as the code under test.
  bool has_begun() const { return !ranks_.empty(); }
  bool has_fatal_verdict() const;
  const std::optional<std::string>& environment_fault() const { return environment_fault_; }

  /// Returns the results once the checker has ended, of at least one task. Those that are missing
  /// need another run. `ending` completes "your code ..." for a task that got no verdict.
  std::vector<TaskResult> conclude(const std::string& ending) const;

 private:
  /// What one rank has reported so far.
  struct Rank {
    int cases = 0;
    std::string task;
    std::string case_name;
    std::vector<TaskResult> verdicts;
    std::map<std::string, std::vector<Diagnostic>> diagnostics;  ///< By task.
  };

  std::optional<TaskResult> verdict_on(const std::string& task) const;
  const Rank* rank_without_verdict() const;
  std::vector<TaskResult> fail_to_load(const std::string& ending) const;
  TaskResult with_diagnostics(TaskResult result) const;

  std::vector<std::string> tasks_;
  std::map<int, Rank> ranks_;
  std::optional<std::string> environment_fault_;
};

}  // namespace stencil::lab
