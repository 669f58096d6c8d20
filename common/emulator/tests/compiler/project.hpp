/// @file
/// A user's project in a temporary folder, and commands that run in it.
#pragma once

#include <gmock/gmock.h>

#include "support/process.hpp"
#include "support/text.hpp"

namespace stencil::compiler {

/// How a command ended, and all that it printed.
struct Result {
  int status = 0;
  std::string output;
};

inline std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << " after:\n" << result.output;
}

inline testing::Matcher<Result> ends(int status, const testing::Matcher<std::string>& output) {
  return testing::AllOf(testing::Field("status", &Result::status, status),
                        testing::Field("output", &Result::output, output));
}

inline testing::Matcher<Result> succeeds_silently() {
  return ends(0, "");
}

/// The folder's path has spaces and accents, and lab-cc is on the PATH.
class Project : public testing::Test {
 protected:
  void add(const fs::path& name, const std::string& text) const { write_file(root / name, text); }

  /// Runs a line of shell.
  Result run(const std::string& line) const {
    fs::create_directories(root);
    const Captured run = capture({{"sh", "-c", "PATH=\"$TREE/bin:$PATH\"; " + line},
                                  {{"TREE", TREE_FOLDER},
                                   {"CMAKE", CMAKE_PROGRAM},
                                   {"MPIEXEC", MPIEXEC},
                                   {"XDG_CACHE_HOME", sandbox.path() / "cache"},
                                   {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                                   {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                   {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                                   {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
                                   {"OMPI_MCA_btl", "self,vader"},
                                   {"OMPI_MCA_odls_base_sigkill_timeout", "0"}},
                                  root},
                                 Seconds(300));
    return {run.ending ? run.ending->status - run.ending->signal : -1, run.output};
  }

  TemporaryFolder sandbox{fs::temp_directory_path()};
  fs::path root = sandbox.path() / "mes exercices (été)";
};

}  // namespace stencil::compiler
