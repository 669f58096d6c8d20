#include "emulator/diagnostics/diagnostics.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "emulator/tests/marked_line.hpp"

namespace stencil::diagnostics {
namespace {

using ::testing::ExitedWithCode;
using testing::marked_line;

/// Then the head of a function is the first to touch a frame that is too large.
#ifdef __aarch64__
constexpr bool saves_registers_below_locals = true;
#else
constexpr bool saves_registers_below_locals = false;
#endif

template <typename Function>
Function* load(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(FAULTS_MODULE, RTLD_NOW), name));
}

/// On a thread of its own, where GoogleTest does not catch exceptions.
void provoke(const char* fault) {
  std::thread([=] {
    catch_signals();
    load<void()>(fault)();
  }).join();
}

Diagnostic race_at(int line) {
  return {.kind = "race", .where = {"/elsewhere/a.hip", line}, .message = "two writes"};
}

TEST(Locate, PassesOverCodeWithoutDebugInformation) {
  EXPECT_EQ(locate(capture_stack()).file, "");
}

TEST(Locate, FindsTheLineInAModuleThatIsLoadedLater) {
  locate(capture_stack());
  for (const char* name : {"inlined", "through_system_header"}) {
    CallStack stack{};
    load<void(CallStack*)>(name)(&stack);
    EXPECT_EQ(locate(stack).file, FAULTS_SOURCE);
    EXPECT_EQ(locate(stack).line, marked_line(FAULTS_SOURCE, name)) << name;
  }
}

TEST(Report, PassesOnEachLineOnceAndCountsEveryError) {
  forget_reported();
  std::vector<int> lines;
  set_sink([&](const Diagnostic& diagnostic, bool) { lines.push_back(diagnostic.where.line); });
  const auto errors_before = error_count();
  report(race_at(1));
  report(race_at(1));
  report(race_at(2));
  report({.severity = Severity::warning, .kind = "leak", .where = {"a.hip", 3}});
  forget_reported();
  report(race_at(1));
  set_sink(nullptr);
  EXPECT_THAT(lines, ::testing::ElementsAre(1, 2, 3, 1));
  EXPECT_EQ(error_count() - errors_before, 4);
}

TEST(Text, HasTheCompilersFormAndShortensPathsUnderTheCurrentFolder) {
  const std::string here = std::filesystem::current_path().string();
  EXPECT_EQ(to_text({.kind = "race",
                     .where = {here + "/my lessons/a.hip", 41},
                     .message = "a read",
                     .notes = {{{here + "-other/b.hip", 37}, "the write"}, {{}, "no line"}},
                     .advice = "Add a barrier."}),
            "my lessons/a.hip:41: error: a read [race]\n" + here +
                "-other/b.hip:37: note: the write\nnote: no line\n  Add a barrier.\n");
}

TEST(ExitDeathTest, AnErrorTurnsSuccessIntoFailureAndAWarningDoesNot) {
  EXPECT_EXIT((report(race_at(7)), std::exit(0)), ExitedWithCode(1), "a.hip:7: error: two writes");
  EXPECT_EXIT((report({.severity = Severity::warning, .kind = "leak"}), std::exit(0)),
              ExitedWithCode(0), "warning");
}

TEST(SignalDeathTest, NamesTheCauseAndTheLine) {
  const std::pair<const char*, const char*> faults[] = {
      {"null_pointer", "null pointer .crash"},    {"wild_pointer", "wild pointer.* .crash"},
      {"recursion", "stack overflowed .crash"},   {"huge_array", "stack overflowed .crash"},
#ifdef __x86_64__  // Other processors let the division pass.
      {"divide", "divided by zero .crash"},
#endif
      {"failed_assert", "assert failed .crash"},  {"uncaught", "nothing caught it .crash"},
      {"damaged_heap", "heap is damaged .crash"}, {"endless_malloc", "endless loop.* .timeout"},
      {"trap", "illegal instruction .crash"},
  };
  for (const auto& [name, words] : faults) {
    const bool at_head = saves_registers_below_locals && std::string_view(name) == "huge_array";
    const std::string line = std::to_string(marked_line(FAULTS_SOURCE, name) - (at_head ? 2 : 0));
    EXPECT_EXIT(provoke(name), ExitedWithCode(1), "faults.cpp:" + line + ": error: .*" + words);
  }
}

}  // namespace
}  // namespace stencil::diagnostics
