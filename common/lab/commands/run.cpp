/// @file
/// The commands that hand the terminal to a program: run and exec.
#include "lab/building/builder.hpp"
#include "lab/commands/commands.hpp"
#include "lab/course/launcher.hpp"
#include "lab/display/results.hpp"
#include "lab/source/tasks.hpp"
#include "support/console.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

/// Builds, and shows the compiler's findings on standard error. @throws Error if it does not build.
Build build_or_stop(const BuildRequest& request) {
  Build result = build(request);
  std::fputs(format_diagnostics(result.diagnostics, result.sources).c_str(), stderr);
  if (result.product.empty()) {
    throw Error(Exit::wrong, "the code does not build");
  }
  return result;
}

/// Names the tasks that are still the skeleton's. @throws Error if there is nothing to run.
void report_untouched_tasks(const Lesson& lesson, const Tree& tree) {
  const std::string text = read_if_present(lesson.exercise).value_or("");
  const std::string skeleton = tree.skeleton(lesson);
  bool can_run = false;
  for (const Task& task : lesson.tasks) {
    const bool untouched = is_untouched(text, skeleton, task.name);
    if (untouched) {
      warn(not_done_yet(task.name));
    }
    can_run |= !untouched || task.repair;
  }
  if (!can_run) {
    throw Error(Exit::wrong, "there is nothing to run yet. Start on " +
                                 display_path(lesson.exercise) + ", or add --solution.");
  }
}

/// Runs `command` on the terminal, and returns its exit status, or 1 after a signal.
int hand_over(const Command& command, bool has_launcher) {
  const Ending ending = Process(command, Streams::inherited).wait();
  if (ending.signal != 0) {
    warn("the program was killed by " + ending.describe());
  }
  const bool rank_was_killed = has_launcher && ending.status > 128;
  return ending.signal != 0 || rank_was_killed ? 1 : ending.status;
}

fs::path state_for_exec() {
  if (const auto root = Workspace::find_root()) {
    return *root / ".lab";
  }
  return user_cache();
}

}  // namespace

int run_lesson(const RunOptions& options) {
  const Workspace workspace = Workspace::current();
  const Lesson& lesson = workspace.lesson(options.lesson);
  const LessonProgram& program = lesson.program;
  if (program.name.empty()) {
    throw Error(Exit::usage, "lesson " + lesson.number() + " has no program; `lab check` runs it");
  }
  if (program.ranks == 0 && options.ranks > 1) {
    throw Error(Exit::usage, "the program of lesson " + lesson.number() +
                                 " uses no MPI, so it cannot take --ranks");
  }
  const Tree tree = working_backends(options.backend).back().tree;
  Command command{{tree.built(fs::path("bin") / program.name)}};
  std::optional<Build> module;
  if (!options.solution) {
    report_untouched_tasks(lesson, tree);
    module.emplace(
        build_or_stop({tree, Watching::unwatched, &lesson, {lesson.exercise}, workspace.state()}));
    command.add({"--module", lesson.name + "=" + module->product.string()});
  }
  const int ranks = options.ranks > 0 ? options.ranks : limit_ranks(program.ranks);
  if (program.ranks > 0) {
    command.add({"--expect-ranks", std::to_string(ranks)});
  }
  if (!options.trace.empty()) {
    command.add({"--trace=" + options.trace});
  }
  command.add(program.options);
  command.add(options.arguments.empty() ? program.arguments : options.arguments);
  if (program.ranks == 0) {
    return hand_over(command, false);
  }
  const Tuning tuning = tree.is_emulator() ? Tuning::quick_start : Tuning::site;
  const int status = hand_over(on_ranks(tree, ranks, tuning, command), true);
  if (status != 0) {
    require_world(tree, ranks);  // The status may be the launcher's own.
  }
  return status;
}

Exit exec_files(const ExecOptions& options) {
  std::vector<fs::path> sources;
  for (const std::string& file : options.files) {
    if (const fs::path source = fs::canonical(file); std::ranges::count(sources, source) == 0) {
      sources.push_back(source);
    }
  }
  const Tree tree = working_backends("cpu").front().tree;
  const Build program =
      build_or_stop({tree, Watching::watched, nullptr, sources, state_for_exec()});
  Command command{{program.product}};
  command.add(options.arguments);
  if (options.warp != 0) {
    command.environment["LAB_WARP_SIZE"] = std::to_string(options.warp);
  }
  if (options.gpu_aware) {
    command.environment["LAB_GPU_AWARE"] = "1";
  }
  if (options.ranks > 0) {
    require_world(tree, options.ranks);  // A foreign program cannot assert its world itself.
    command = on_ranks(tree, options.ranks, Tuning::quick_start, command);
  }
  return hand_over(command, options.ranks > 0) == 0 ? Exit::passed : Exit::wrong;
}

}  // namespace stencil::lab
