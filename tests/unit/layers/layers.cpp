#include "layers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "support/text.hpp"
#include "support/tokenizer.hpp"

namespace stencil::layers {
namespace {

using Names = std::vector<std::string>;

/// For each folder, what it may use.
using Table = std::map<std::string, std::set<std::string>>;

/// For each folder, what it uses, and one include that shows it.
using Graph = std::map<std::string, std::map<std::string, std::string>>;

/// Returns the parts of `text` between `separator`s, without spaces and backticks.
Names split_at(std::string_view text, char separator) {
  Names parts;
  std::istringstream stream(replace_all(text, "`", ""));
  for (std::string part; std::getline(stream, part, separator);) {
    parts.emplace_back(trim(part));
  }
  return parts;
}

Table read_table(const std::string& page) {
  const auto lines = split_lines(page);
  const auto heading = std::ranges::find_if(
      lines, [](std::string_view line) { return line.ends_with("| depends on |"); });
  Table table;
  for (auto line = heading; line != lines.end() && line->starts_with('|'); ++line) {
    if (line - heading >= 2) {
      const Names cells = split_at(*line, '|');
      const Names used = split_at(cells.back(), ',');
      table[cells.at(1)].insert(used.begin(), used.end());
      table[cells.at(1)].erase("nothing");
    }
  }
  return table;
}

bool is_source(const fs::path& file) {
  static const std::set<fs::path> endings{".c", ".cpp", ".cu",  ".def",
                                          ".h", ".hip", ".hpp", ".inc"};
  return endings.contains((file.extension() == ".in" ? file.stem() : file).extension());
}

/// Returns the names in the includes of `file`, with the line of each.
std::vector<std::pair<std::string, int>> includes_of(const fs::path& file) {
  std::vector<std::pair<std::string, int>> includes;
  const std::string text = read_file(file);
  for (const Token& token : tokenize(text)) {
    const std::size_t open = token.text.find_first_of("<\"");
    if (token.kind == TokenKind::directive && open != std::string_view::npos &&
        trim(token.text.substr(1, open - 1)) == "include") {
      const std::string_view rest = token.text.substr(open + 1);
      includes.emplace_back(rest.substr(0, rest.find_first_of(">\"")), token.line);
    }
  }
  return includes;
}

std::string folder_of(const fs::path& file) {
  return *file.begin();
}

/// Returns the subfolder of a file in `lab/` or `emulator/`, and the folder of any other. A file
/// right in one of those two is a part by itself.
std::string part_of(const fs::path& file) {
  const std::string folder = folder_of(file);
  const bool has_parts = folder == "lab" || folder == "emulator";
  return has_parts ? folder + "/" + std::next(file.begin())->string() : folder;
}

/// Returns the file that `name` stands for in `from`, or nothing. Both are relative to `common`.
fs::path resolve(const fs::path& common, const fs::path& from, const std::string& name) {
  for (const fs::path& base : {from.parent_path(), fs::path(), *from.begin() / "include"}) {
    if (fs::is_regular_file(common / base / name)) {
      return (base / name).lexically_normal();
    }
  }
  return {};
}

/// Returns the table's word for a header from outside `common/`, or nothing for a mere library.
std::string outside_name(const fs::path& checkout, const std::string& name) {
  if (name.starts_with("hip/") || name == "mpi.h") {
    return name == "mpi.h" ? "MPI" : "HIP";
  }
  const bool is_of_a_lesson =
      std::ranges::any_of(fs::directory_iterator(checkout / "lessons"),
                          [&](const fs::path& lesson) { return fs::exists(lesson / name); });
  return is_of_a_lesson ? "lessons" : "";
}

/// The includes of `common/`, between whole folders and between their parts.
struct Uses {
  Graph folders;
  Graph parts;
};

Uses read_uses(const fs::path& checkout) {
  const fs::path common = checkout / "common";
  const std::set<fs::path> files(fs::recursive_directory_iterator(common), {});
  Uses uses;
  for (const fs::path& path : files) {
    if (!is_source(path)) {
      continue;
    }
    const fs::path file = path.lexically_relative(common);
    auto& used = uses.folders[folder_of(file)];
    for (const auto& [name, line] : includes_of(path)) {
      const std::string place = file.string() + ":" + std::to_string(line);
      const fs::path header = resolve(common, file, name);
      const std::string target = header.empty() ? outside_name(checkout, name) : folder_of(header);
      if (!target.empty() && target != folder_of(file)) {
        used.emplace(target, place);
      } else if (!header.empty() && part_of(header) != part_of(file)) {
        uses.parts[part_of(file)].emplace(part_of(header), place);
      }
    }
  }
  return uses;
}

void compare(const Table& table, const Graph& folders, Names& faults) {
  for (const auto& [folder, used] : folders) {
    if (!table.contains(folder)) {
      faults.push_back(folder + " has no row in the table");
      continue;
    }
    for (const auto& [target, place] : used) {
      if (!table.at(folder).contains(target)) {
        faults.push_back(join({place + ":", folder, "may not use", target}, " "));
      }
    }
    for (const std::string& target : table.at(folder)) {
      if (!used.contains(target)) {
        faults.push_back(join({folder, "does not use", target}, " "));
      }
    }
  }
  for (const auto& row : table) {
    if (!folders.contains(row.first)) {
      faults.push_back(row.first + " has a row, but no sources");
    }
  }
}

/// Searches depth first from the end of `path`. `seen` are the folders that were entered before.
void follow(const Graph& graph, Names path, std::set<std::string>& seen, Names& faults) {
  const std::string last = path.back();
  if (const auto first = std::ranges::find(path, last); first + 1 != path.end()) {
    Names steps;
    for (auto step = first; step + 1 != path.end(); ++step) {
      steps.push_back(*step + " (" + graph.at(*step).at(step[1]) + ")");
    }
    faults.push_back("cycle: " + join(steps, " -> ") + " -> " + last);
  } else if (seen.insert(last).second && graph.contains(last)) {
    path.emplace_back();
    for (const auto& use : graph.at(last)) {
      path.back() = use.first;
      follow(graph, path, seen, faults);
    }
  }
}

void find_cycles(const Graph& graph, Names& faults) {
  std::set<std::string> seen;
  for (const auto& start : graph) {
    follow(graph, {start.first}, seen, faults);
  }
}

}  // namespace

std::vector<std::string> find_faults(const fs::path& checkout) {
  const Uses uses = read_uses(checkout);
  Names faults;
  compare(read_table(read_file(checkout / "docs/architecture.md")), uses.folders, faults);
  find_cycles(uses.folders, faults);
  find_cycles(uses.parts, faults);
  return faults;
}

}  // namespace stencil::layers
