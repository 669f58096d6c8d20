/// @file
/// What `lab` makes of the output of checkers, compilers, launchers and compute-sanitizer.
#include <gmock/gmock.h>

#include "lab/building/compiler_output.hpp"
#include "lab/course/launcher.hpp"
#include "lab/judging/formats.hpp"
#include "lab/judging/sanitizer.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Returns "line kind: message" for each.
std::vector<std::string> brief(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.size());
  for (const Diagnostic& one : diagnostics) {
    lines.push_back(std::to_string(one.where.line) + " " + one.kind + ": " + one.message);
  }
  return lines;
}

class Merging : public testing::Test {
 protected:
  /// `members` is JSON with single quotes.
  void write(int rank, const std::string& event, const std::string& members = "'pid':1") {
    const std::string line = "{'event':'" + event + "'," + members + "}";
    report.add(rank, parse_event(replace_all(line, "'", "\"")).value());
  }

  void begin(const std::string& task, const std::string& name) {
    const std::string members = "'task':'" + task + "','case':'" + name + "'";
    for (const int rank : {0, 1}) {
      write(rank, "start");
      write(rank, "case", members);
    }
  }

  std::vector<std::string> conclusion() const {
    std::vector<std::string> lines;
    for (const TaskResult& task : report.conclude("ended")) {
      lines.push_back(
          join({task.name, std::string(name_of(task.verdict)), describe_failure(task)}, " "));
    }
    return lines;
  }

  Report report{{"a", "b", "c"}};
};

TEST_F(Merging, AnEndWithoutAVerdictFailsTheLastCaseAndLeavesTheRest) {
  begin("a", "one");
  write(0, "verdict", "'task':'a','verdict':'passed','figure':null");
  begin("b", "one");
  write(1, "case", "'task':'b','case':'two'");
  EXPECT_THAT(conclusion(), ElementsAre("a passed ", "b failed two: your code ended"));
}

TEST_F(Merging, AFatalVerdictBeatsAPassAndExcusesLaterTasks) {
  begin("a", "one");
  write(0, "verdict", "'task':'a','verdict':'passed'");
  write(0, "case", "'task':'b','case':'two'");
  write(0, "verdict", "'task':'b','verdict':'failed','fatal':true,'message':'waited'");
  write(1, "verdict", "'task':'a','verdict':'failed','fatal':true,'message':'crashed'");
  EXPECT_THAT(conclusion(), ElementsAre("a failed crashed"));
}

TEST_F(Merging, TheRankThatNamesALineExplainsAHang) {
  begin("a", "one");
  write(0, "diagnostic", "'task':'a','kind':'timeout','message':'waits'");
  write(0, "verdict", "'task':'a','verdict':'failed','fatal':true,'message':'waits'");
  for (const int rank : {1, 2}) {
    write(rank, "diagnostic", "'task':'a','kind':'timeout','file':'x','line':7,'message':'loops'");
    write(rank, "verdict", "'task':'a','verdict':'failed','fatal':true,'message':'loops'");
  }
  EXPECT_THAT(conclusion(), ElementsAre("a failed loops"));
  EXPECT_THAT(brief(report.conclude("")[0].diagnostics), ElementsAre("7 timeout: loops"));
}

TEST_F(Merging, AnErrorOnAnyRankFailsTheTaskButAWarningDoesNot) {
  write(1, "diagnostic", "'task':'a','severity':'warning','kind':'leak'");
  write(1, "diagnostic", "'task':'b','severity':'error','kind':'race'");
  write(0, "verdict", "'task':'a','verdict':'passed'");
  write(0, "verdict", "'task':'b','verdict':'passed'");
  write(0, "verdict", "'task':'c','verdict':'splendid'");
  EXPECT_THAT(conclusion(), ElementsAre("a passed ", HasSubstr("b failed"), "c failed "));
}

TEST_F(Merging, AnEndWhileLoadingFailsEveryTask) {
  EXPECT_FALSE(report.has_begun());
  write(0, "loading");
  EXPECT_TRUE(report.has_begun());
  EXPECT_THAT(conclusion(), testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("global"))));
}

TEST(Events, ThatAreCutShortOrMistypedAreNone) {
  for (const char* line :
       {"", "passed", "{\"event\":\"verd", "[]", R"({"event":"case","task":1})"}) {
    EXPECT_FALSE(parse_event(line)) << line;
  }
}

TEST(Results, TakeTheWordOfTheBackEndThatCanJudge) {
  const Lesson lesson{.name = "01-x", .tasks = {{"a"}}};
  LessonResult result{&lesson, "", {{.backend = "amd", .tasks = {{"a", Verdict::unjudged}}}}};
  EXPECT_TRUE(result.is_done());
  EXPECT_THAT(to_junit({.lessons = {result}}), HasSubstr("<skipped"));
  result.backends.push_back({.backend = "cpu", .tasks = {{"a", Verdict::passed}}});
  EXPECT_EQ(result.verdict(result.backends[0].tasks[0]), Verdict::passed);
  result.backends[0].tasks[0].verdict = Verdict::failed;
  EXPECT_FALSE(result.is_done());
}

TEST(Results, AreValidXmlWhateverWasPrinted) {
  const Lesson lesson{.name = "01-x", .tasks = {{"a"}}};
  const BackendResult backend{.tasks = {{.name = "a", .message = "\"1 < 2\""}},
                              .output = "]]> & é \xff \033 \uFFFF"};
  const std::string xml = to_junit({.lessons = {{&lesson, "", {backend}}}});
  EXPECT_THAT(xml, HasSubstr("message=\"&quot;1 &lt; 2&quot;\""));
  EXPECT_THAT(xml, HasSubstr("<system-out>]]&gt; &amp; é \uFFFD ? ?\n<"));
}

class CompilerOutput : public testing::Test {
 protected:
  CompilerOutput() { write_file(lesson.exercise, "\nnamespace my_sum {\nvoid add(long) {}\n}\n"); }

  /// OWN in `log` stands for the exercise.
  std::string expand(std::string_view log) const {
    return replace_all(log, "OWN", lesson.exercise.native());
  }

  std::vector<std::string> read(std::string_view log) const {
    return brief(read_compiler_output(expand(log), Snapshot({lesson.exercise}), &lesson));
  }

  bool is_the_machine(std::string_view log) const {
    return blames_the_machine(expand(log), Snapshot({lesson.exercise}));
  }

  const TemporaryFolder folder{fs::temp_directory_path()};
  const Lesson lesson{.name = "06-my-sum",
                      .exercise = folder.path() / "v1.2 é (1)" / "sum.hip",
                      .exports = {"add"}};
};

TEST_F(CompilerOutput, KeepsOwnLinesAndDropsTheBuildLog) {
  EXPECT_THAT(read(R"([1/3] Building CXX object sum.o
OWN: In function 'void f()':
OWN:12:3: error: 'y' was not declared in this scope
   12 |   y = 1;  // x.cpp:1:1: error: quoted
      |   ^
OWN:14:7: warning: unused variable 'z' [-Wunused-variable]
/usr/include/a.h:3:1: warning: foreign
gmake[2]: *** [CMakeFiles/exercise.dir/build.make:76: sum.o] Error 1
OWN(20): error: expected a ";"
OWN(21): warning #177-D: never referenced
OWN:12:3: error: 'y' was not declared in this scope)"),
              ElementsAre("12 compiler: 'y' was not declared in this scope",
                          "14 compiler: unused variable 'z' [-Wunused-variable]",
                          "20 compiler: expected a \";\"", "21 compiler: never referenced"));
}

TEST_F(CompilerOutput, MovesErrorsInMacrosAndTemplatesToTheirUse) {
  EXPECT_THAT(
      read(R"log(/c/check.hpp:9:1: error: macro
OWN:5:3: note: in expansion of macro 'HIP_CHECK'
/usr/include/v.h:80:2:   required from 'void g()'
OWN:6:9:   required from here
/usr/include/v.h:99:2: error: g++
/usr/include/v.h:99:2: error: clang
OWN:7:9: note: in instantiation of function template specialization
/usr/include/v.h(99): error: nvcc
          detected during instantiation of "void g()" at line 8 of OWN)log"),
      ElementsAre("5 compiler: macro", "6 compiler: g++", "7 compiler: clang", "8 compiler: nvcc"));
}

TEST_F(CompilerOutput, ExplainsMissingSymbols) {
  const std::string changed =
      "3 linker: the checker calls my_sum::add(int), which this file does not define";
  EXPECT_THAT(
      read(R"(/usr/bin/ld: entry.o:(.data.rel+0x0): undefined reference to `my_sum::add(int)'
/usr/bin/ld: OWN:9: undefined reference to `gold()'
collect2: error: ld returned 1 exit status)"),
      ElementsAre(changed, "9 linker: undefined reference to gold()"));
  EXPECT_THAT(read("ld.lld: error: undefined hidden symbol: my_sum::add(int)"),
              ElementsAre(changed));
}

TEST_F(CompilerOutput, TellsABrokenMachineFromBrokenCode) {
  EXPECT_TRUE(
      is_the_machine("OWN:9:1: fatal error: error writing to a.s: No space left on device"));
  EXPECT_TRUE(is_the_machine("g++: fatal error: Killed signal terminated program cc1plus"));
  EXPECT_TRUE(is_the_machine("/c/mpi.hpp:3:10: fatal error: mpi.h: No such file or directory"));
  EXPECT_FALSE(is_the_machine("OWN:3:10: fatal error: typo.h: No such file or directory"));
  EXPECT_THAT(read("/bin/sh: 1: /usr/bin/c++: not found\nninja: build stopped"), IsEmpty());
}

TEST(LauncherNoise, IsDroppedAndTheLearnersLinesStay) {
  const std::string rule = std::string(74, '-') + "\n";
  EXPECT_EQ(without_launcher_noise("u[3] = 1\n[0:12] mine\n-----\nhalf" + rule + "MPI_ABORT\n" +
                                   rule + "[node-1:00412] 7 more processes\nsrun: error: x\nlast"),
            "u[3] = 1\n[0:12] mine\n-----\nhalf\nlast\n");
}

TEST(SanitizerLog, PlacesFindingsOnTheExercise) {
  const SanitizerLog log = read_sanitizer_log(R"(========= COMPUTE-SANITIZER
========= Invalid __global__ read of size 8 bytes
=========     at at(int)+0x70 in /c/common/my_sum.hip:3
=========     by thread (4,0,0) in block (1,0,0)
=========         Device Frame: k(double *)+0x60 in /my course/sum.hip:12
=========
========= Warning: Race reported between Write access at k()+0xf0 in sum.hip:40
=========     and Read access at k()+0x280 in sum.hip:46 [4 hazards]
========= ERROR SUMMARY: 2 errors)",
                                              "tool", "/my course/sum.hip");
  ASSERT_THAT(brief(log.findings),
              ElementsAre("12 tool: Invalid __global__ read of size 8 bytes, by thread (4,0,0) in "
                          "block (1,0,0)",
                          testing::StartsWith("40 tool: Race reported")));
  EXPECT_EQ(log.findings[1].notes.at(0).where.line, 46);
  EXPECT_FALSE(log.is_clean);
}

TEST(SanitizerLog, IsCleanOnlyIfTheToolSaysSo) {
  const auto read = [](const std::string& log) { return read_sanitizer_log(log, "tool", "a.hip"); };
  EXPECT_TRUE(read("========= ERROR SUMMARY: 0 errors").is_clean);
  EXPECT_TRUE(read("========= RACECHECK SUMMARY: 0 hazards displayed (0 errors)").is_clean);
  for (const char* log : {"", "========= COMPUTE-SANITIZER", "========= ERROR SUMMARY: 1 error",
                          "========= Error: Device not supported.\n========= ERROR SUMMARY: 0 e"}) {
    EXPECT_FALSE(read(log).is_clean) << log;
    EXPECT_THAT(read(log).findings, IsEmpty());
  }
}

}  // namespace
}  // namespace stencil::lab
