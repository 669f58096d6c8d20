#include "lab/judging/sanitizer.hpp"

#include "lab/judging/report.hpp"
#include "lab/source/location.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

constexpr int slowdown = 30;

/// A message of the tool: one line, and the indented ones below it.
using Paragraph = std::vector<std::string_view>;

std::vector<Paragraph> paragraphs_of(std::string_view log) {
  constexpr std::string_view prefix = "========= ";
  std::vector<Paragraph> paragraphs;
  for (std::string_view line : split_lines(log)) {
    if (!line.starts_with(prefix) || trim(line.substr(prefix.size())).empty()) {
      continue;
    }
    line.remove_prefix(prefix.size());
    if (paragraphs.empty() || !line.starts_with(' ')) {
      paragraphs.emplace_back();
    }
    paragraphs.back().push_back(trim(line));
  }
  return paragraphs;
}

/// A finding names a place in the program. The tool's own troubles do not.
bool is_finding(const Paragraph& paragraph) {
  return contains(paragraph[0], "Race reported") || paragraph[0].starts_with("Uninitialized") ||
         paragraph[0].starts_with("Host API") ||
         std::ranges::any_of(paragraph, [](std::string_view line) {
           return line.starts_with("at ") || line.starts_with("by thread");
         });
}

/// Reads the place in "at kernel(float *)+0x70 in FILE:LINE", if FILE is called as `exercise` is.
std::optional<diagnostics::Location> place_in(std::string_view line, const fs::path& exercise) {
  const auto at = line.rfind(exercise.filename().string() + ":");
  const auto place = at == std::string_view::npos ? std::nullopt : split_location(line.substr(at));
  if (!place || (at > 0 && line[at - 1] != ' ' && line[at - 1] != '/')) {
    return std::nullopt;
  }
  return diagnostics::Location{exercise, place->where.line};
}

Diagnostic to_diagnostic(const Paragraph& paragraph, const std::string& tool,
                         const fs::path& exercise) {
  Diagnostic finding{.kind = tool, .message = std::string(paragraph[0])};
  for (const std::string_view line : paragraph) {
    const auto place = place_in(line, exercise);
    if (place && finding.where.file.empty()) {
      finding.where = *place;
    }
    if (line.starts_with("and ")) {
      finding.notes.push_back({place.value_or(diagnostics::Location()), std::string(line)});
    } else if (line.starts_with("by thread") || line.starts_with("Address")) {
      finding.message.append(", ").append(line);
    }
  }
  for (const std::string_view label : {"Error: ", "Warning: "}) {
    finding.message.erase(0, finding.message.starts_with(label) ? label.size() : 0);
  }
  return finding;
}

/// Runs `tasks` under `tool`, and returns the findings of all ranks.
std::vector<Diagnostic> run_tool(const fs::path& sanitizer, const std::string& tool, CheckerJob job,
                                 const std::vector<std::string>& tasks) {
  const TemporaryFolder logs(job.scratch);
  job.tasks = tasks;
  job.timeout *= slowdown;
  // Host-only lessons never call CUDA, and MPI libraries probe for it with calls that fail.
  job.wrapper = {sanitizer,
                 "--tool",
                 tool,
                 "--require-cuda-init",
                 "no",
                 "--report-api-errors",
                 "no",
                 "--log-file",
                 replace_all(logs.path().native(), "%", "%%") + "/%p.log"};
  std::string all_logs;
  const auto read_logs = [&] {
    std::vector<SanitizerLog> result;
    for (const auto& file : fs::directory_iterator(logs.path())) {
      const std::string text = read_file(file);
      all_logs += text;
      result.push_back(read_sanitizer_log(text, tool, job.lesson.exercise));
    }
    return result;
  };
  const auto cannot_run = [&](const std::string& detail) {
    return Error(Exit::environment, sanitizer.string() + " --tool " + tool + " cannot run here\n" +
                                        indent(excerpt(all_logs, 15), "  | ") + detail);
  };
  CheckerRun run;
  try {
    run = run_checker(job);
  } catch (const Error& error) {
    read_logs();
    throw cannot_run(error.what());
  }
  const std::vector<SanitizerLog> results = read_logs();
  std::vector<Diagnostic> findings;
  for (const SanitizerLog& log : results) {
    for (const Diagnostic& finding : log.findings) {
      add_once(findings, finding);
    }
  }
  if (!findings.empty()) {
    return findings;
  }
  if (results.empty() || !std::ranges::all_of(results, &SanitizerLog::is_clean)) {
    throw cannot_run(excerpt(run.output, 10) +
                     "It must suit the driver and be allowed to debug the GPU.");
  }
  for (const TaskResult& task : run.tasks) {
    if (!is_done(task.verdict)) {
      findings.push_back({.kind = tool,
                          .message = describe_failure(task),
                          .advice = "This passes at full speed, so the result depends on timing. "
                                    "Look for a missing barrier or synchronisation."});
    }
  }
  return findings;
}

}  // namespace

std::optional<fs::path> find_sanitizer() {
  if (!setting("LAB_SANITIZER").empty()) {
    return find_program(setting("LAB_SANITIZER"));
  }
  for (const std::string& folder :
       {std::string(), setting("CUDA_HOME") + "/bin/", std::string("/usr/local/cuda/bin/")}) {
    if (auto found = find_program(folder + "compute-sanitizer")) {
      return found;
    }
  }
  return std::nullopt;
}

SanitizerLog read_sanitizer_log(std::string_view log, const std::string& tool,
                                const fs::path& exercise) {
  SanitizerLog result;
  bool has_complaint = false;
  for (const Paragraph& paragraph : paragraphs_of(log)) {
    const std::string_view head = paragraph[0];
    if (contains(head, "SUMMARY: ")) {
      result.is_clean = contains(head, "SUMMARY: 0 ");
    } else if (is_finding(paragraph)) {
      add_once(result.findings, to_diagnostic(paragraph, tool, exercise));
    } else {
      has_complaint |= head.starts_with("Error") || contains(head, "Internal Sanitizer Error");
    }
  }
  result.is_clean &= !has_complaint && result.findings.empty();
  return result;
}

void sanitize(const fs::path& sanitizer, const CheckerJob& job, std::vector<TaskResult>& results) {
  using enum diagnostics::Kind;
  for (const diagnostics::KindName tool : {memcheck, racecheck, initcheck, synccheck}) {
    std::vector<std::string> tasks;
    for (const TaskResult& result : results) {
      if (is_done(result.verdict)) {
        tasks.push_back(result.name);
      }
    }
    if (tasks.empty()) {
      return;
    }
    const std::vector<Diagnostic> together = run_tool(sanitizer, tool, job, tasks);
    if (together.empty()) {
      continue;
    }
    // A log does not say which task ran, so each runs again alone. What then hides fails them all.
    std::map<std::string, std::vector<Diagnostic>> findings;
    for (const std::string& task : tasks) {
      if (auto alone = tasks.size() == 1 ? together : run_tool(sanitizer, tool, job, {task});
          !alone.empty()) {
        findings[task] = std::move(alone);
      }
    }
    for (TaskResult& result : results) {
      if (is_done(result.verdict) && (findings.empty() || findings.contains(result.name))) {
        result = {.name = result.name,
                  .cases = result.cases,
                  .message = "the run under compute-sanitizer's " + tool + " shows a fault",
                  .diagnostics = findings.empty() ? together : findings[result.name]};
      }
    }
  }
}

}  // namespace stencil::lab
