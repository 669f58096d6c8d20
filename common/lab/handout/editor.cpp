/// @file
/// Editor support. Nothing is built with these commands: they only let clangd parse the sources.
#include <algorithm>

#include "lab/course/formats.hpp"
#include "lab/handout/handout.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

constexpr const char* vscode_settings = R"({
  "files.associations": {"*.hip": "cpp"},
  "clangd.arguments": ["--header-insertion=never"]
}
)";

/// A learner's own file gets the command of its nearest neighbour, but without the standard.
constexpr const char* clangd_settings = "CompileFlags:\n  Add: [-std=c++20]\n";

bool is_source(const fs::path& file) {
  const fs::path ending = file.extension();
  return ending == ".hip" || ending == ".cpp" || ending == ".hpp";
}

/// A lesson's header may include those of earlier lessons.
std::vector<std::string> lesson_includes(const Handout& handout) {
  std::vector<std::string> flags;
  for (const auto& [path, file] : handout) {
    const std::string flag = "-I" + path.parent_path().string();
    if (*path.begin() == "lessons" && is_source(path) && std::ranges::count(flags, flag) == 0) {
      flags.push_back(flag);
    }
  }
  return flags;
}

}  // namespace

void add_editor_support(Handout& handout, const Tree& tree, const fs::path& root) {
  // With C++20's modules on, clangd takes the host's `operator new` for the device's.
  std::vector<std::string> flags = split_words(
      "clang++ -std=c++20 -xhip --cuda-host-only -nogpuinc -nogpulib -Xclang -fno-cxx-modules "
      "-Wno-pragma-once-outside-header -Icommon -isystem common/emulator/include "
      "-include hip/detail/editor.h");
  for (const auto& more : {lesson_includes(handout), tree.editor_flags}) {
    flags.insert(flags.end(), more.begin(), more.end());
  }
  std::vector<CompileCommand> commands;
  for (const auto& [path, file] : handout) {
    if (is_source(path)) {
      commands.push_back({root, path, flags});
      commands.back().arguments.insert(commands.back().arguments.end(), {"-c", path});
    }
  }
  handout["compile_commands.json"] = {to_json(commands)};
  handout[".clangd"] = {clangd_settings, Owner::learner};
  handout[".vscode/settings.json"] = {vscode_settings, Owner::learner};
}

}  // namespace stencil::lab
