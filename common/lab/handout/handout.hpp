/// @file
/// The files that make up a learner's workspace.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/course/tree.hpp"

namespace stencil::lab {

/// Who decides what a file holds once it has been handed out.
enum class Owner { course, learner };

/// A file that `lab init` puts in a workspace.
struct HandoutFile {
  std::string content;
  Owner owner = Owner::course;
};

/// By their paths in the workspace.
using Handout = std::map<fs::path, HandoutFile>;

/// Returns the files of a workspace at `root` that has `lessons`, which are some of `course`.
Handout make_handout(const Tree& tree, const Workspace& course, const std::vector<Lesson>& lessons,
                     const fs::path& root);

/// Returns the Markdown `text` of `page`, with every link that leads out of `handout` as plain
/// text.
std::string without_dead_links(std::string_view text, const fs::path& page, const Handout& handout);

/// Adds what clangd and VS Code need to understand the sources in `handout`.
void add_editor_support(Handout& handout, const Tree& tree, const fs::path& root);

}  // namespace stencil::lab
