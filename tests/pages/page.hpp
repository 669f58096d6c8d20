/// @file
/// The Markdown pages of the course, and the blocks that they quote. docs/adding-a-lesson.md gives
/// the comments that name a block's source.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stencil::pages {

inline constexpr std::size_t nowhere = std::string_view::npos;

namespace fs = std::filesystem;

/// A fenced block.
struct Block {
  std::string page;
  int line = 0;  ///< Of the opening fence.
  std::string language;
  std::string kind;  ///< The first word of the comment before it; empty if there is none.
  std::string source;
  std::vector<std::string> lines;

  /// Returns "FILE:LINE: `message`", for the line that lies `offset` below the fence.
  std::string complain(const std::string& message, int offset = 0) const;
};

struct Page {
  fs::path name;                   ///< From the top of the checkout.
  std::vector<std::string> prose;  ///< Every line of the page; those of blocks are empty.
  std::vector<Block> blocks;
};

using Complaints = std::vector<std::string>;

/// Parses `text`. A `check` block of a lesson's page gets the lesson's name before its source.
Page parse_page(const fs::path& name, std::string_view text);

/// Reads the README, the manual, and the pages of all lessons and solutions.
std::vector<Page> read_pages(const fs::path& course);

/// Complains of the first line of `block` that does not follow its predecessors in `original`.
Complaints compare(const Block& block, std::string_view original);

void append(Complaints& all, const Complaints& more);

}  // namespace stencil::pages
