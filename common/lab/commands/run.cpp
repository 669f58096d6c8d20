/// @file
/// The command run, which starts a lesson's program on the learner's code.
#include "lab/building/builder.hpp"
#include "lab/commands/commands.hpp"
#include "lab/commands/terminal.hpp"
#include "lab/course/launcher.hpp"
#include "lab/judging/result.hpp"
#include "lab/source/tasks.hpp"
#include "support/console.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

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

}  // namespace stencil::lab
