/// @file
/// The content of source files and their local headers at one moment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace stencil::lab {

/// The text of some sources and their local headers at one moment.
class Snapshot {
 public:
  /// One source or header, as it was read.
  struct File {
    fs::path path;
    std::string text;
  };

  /// Reads `sources`, and the headers that they include by a path relative to themselves or to
  /// one of `include_folders`.
  explicit Snapshot(const std::vector<fs::path>& sources,
                    std::vector<fs::path> include_folders = {});

  /// Returns the content of `file`, or null if it was not there.
  const std::string* text_of(const fs::path& file) const;

  const std::vector<File>& files() const { return files_; }

  /// Stands for the content, wherever the files lie.
  std::string fingerprint() const;

  /// False if an `#include` names its file by a macro, so that more files may matter.
  bool is_complete() const { return is_complete_; }

  /// Says whether no file was saved between the two snapshots, even with its old content.
  bool is_same_save(const Snapshot& other) const;

 private:
  void read(const fs::path& file);

  std::vector<fs::path> include_folders_;
  std::vector<File> files_;
  std::vector<fs::file_time_type> save_times_;
  bool is_complete_ = true;
};

}  // namespace stencil::lab
