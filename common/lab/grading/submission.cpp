#include "lab/grading/submission.hpp"

#include <fnmatch.h>

#include "lab/source/tasks.hpp"
#include "support/text.hpp"
#include "support/tokenizer.hpp"

namespace stencil::lab {
namespace {

constexpr std::uintmax_t largest_file_kb = 256;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Takes "Tiles.HIP", "tiles (1).hip", "tiles-2.hip", "tiles - Copy.hip" and "tiles.hip.txt" too.
bool is_named_like(const fs::path& exercise, const fs::path& file) {
  const std::string pattern =
      exercise.stem().string() + "*([-_ ()0-9]|copy)" + exercise.extension().string() + "?(.txt)";
  return fnmatch(pattern.c_str(), file.filename().c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/// Says whether `folder` came along with a whole checkout or build, and holds no student's work.
bool is_course_material(const fs::path& folder) {
  return fs::exists(folder / "CMakeCache.txt") ||
         (is_one_of(folder.filename().native(), {"solutions", "build", "common", "tests"}) &&
          fs::exists(folder.parent_path() / "lessons"));
}

Answer no_answer(Stage stage, const std::string& message) {
  return {std::nullopt, {stage, message}};
}

/// Returns the first few of `names`.
std::string name_some(std::vector<std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() > most) {
    names[most - 1] = std::to_string(names.size() - most + 1) + " more";
    names.resize(most);
  }
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : join(names, ", ") + " and " + last;
}

std::string last_parts(const fs::path& folder, std::ptrdiff_t count) {
  const std::vector<fs::path> parts(folder.begin(), folder.end());
  fs::path tail;
  for (auto part = parts.end() - std::min(count, std::ssize(parts)); part != parts.end(); ++part) {
    tail /= *part;
  }
  return tail;
}

/// `operand` is what follows the word `include`.
bool names_a_header(std::string_view operand) {
  if (!operand.starts_with('"') && !operand.starts_with('<')) {
    return false;
  }
  const fs::path name = operand.substr(1, operand.find(operand[0] == '<' ? '>' : '"', 1) - 1);
  return name.is_relative() && !contains(name.native(), "..") &&
         is_one_of(name.extension().native(), {"", ".h", ".hpp", ".cuh"});
}

}  // namespace

std::vector<Student> enrol(const std::vector<std::string>& folders) {
  std::vector<Student> students;
  for (const std::string& given : folders) {
    const fs::path folder = (fs::absolute(given) / "").lexically_normal().parent_path();
    if (std::ranges::count(students, folder, &Student::folder) == 0) {
      students.push_back({folder.filename(), folder});
    }
  }
  for (std::ptrdiff_t parts = 2;; ++parts) {
    std::map<std::string, int> bearers;
    for (const Student& student : students) {
      ++bearers[student.name];
    }
    if (bearers.size() == students.size()) {
      return students;
    }
    for (Student& student : students) {
      student.name = bearers[student.name] > 1 ? last_parts(student.folder, parts) : student.name;
    }
  }
}

Submission::Submission(fs::path folder, const std::vector<Lesson>& course)
    : folder_(std::move(folder)), course_(course) {
  try {
    list("");
  } catch (const fs::filesystem_error& error) {
    fault_ = "cannot read " + error.path1().string() + ": " + error.code().message();
  }
  std::ranges::sort(files_);
}

void Submission::list(const fs::path& relative) {
  for (const auto& entry : fs::directory_iterator(folder_ / relative)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "__MACOSX") {
      continue;
    }
    if (entry.is_symlink() || !entry.is_directory()) {
      files_.push_back(relative / name);
    } else if (!is_course_material(entry)) {
      list(relative / name);
    }
  }
}

/// Where two lessons call their file the same, its folder decides.
bool Submission::is_for(const Lesson& lesson, const fs::path& file) const {
  return is_named_like(lesson.exercise, file) &&
         std::ranges::none_of(course_, [&](const Lesson& other) {
           return other.name != lesson.name && other.name == file.parent_path().filename() &&
                  is_named_like(other.exercise, file);
         });
}

Answer Submission::read(const fs::path& file) const {
  const fs::path path = folder_ / file;
  if (!fs::is_regular_file(fs::symlink_status(path))) {
    return no_answer(Stage::refused, file.string() + " is a link or a device, not a file");
  }
  if (fs::file_size(path) > largest_file_kb * 1024) {
    return no_answer(Stage::refused,
                     file.string() + " is larger than " + std::to_string(largest_file_kb) + " KB");
  }
  std::string bytes = read_file(path);
  try {
    return {as_plain_text(std::move(bytes)), {.file = file}};
  } catch (const fs::filesystem_error&) {
    return no_answer(Stage::refused, file.string() + " is not plain text; save it as UTF-8");
  }
}

std::string Submission::describe_absence(const Lesson& lesson) const {
  std::vector<std::string> near;
  const std::string stem = "*" + lesson.exercise.stem().string() + "*";
  for (const fs::path& file : files_) {
    const auto is_its_file = [&](const Lesson& other) { return is_for(other, file); };
    if (fnmatch("*.@(zip|tar|gz|tgz|7z|rar)", file.c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
      near.push_back(file.string() + " (unpack it first)");
    } else if (fnmatch(stem.c_str(), file.filename().c_str(), FNM_CASEFOLD) == 0 &&
               file.extension() != ".hpp" && std::ranges::none_of(course_, is_its_file)) {
      near.push_back(file.string() + " (rename it, if it is meant)");
    }
  }
  return lesson.exercise.filename().string() + " is missing" +
         (near.empty() ? "" : "; there is " + name_some(near));
}

Answer Submission::answer(const Lesson& lesson, const std::string& skeleton) const try {
  if (!fault_.empty()) {
    return no_answer(Stage::not_graded, fault_);
  }
  Answer fallback = no_answer(Stage::missing, describe_absence(lesson));
  std::vector<Answer> edited;
  for (const fs::path& file : files_) {
    if (!is_for(lesson, file)) {
      continue;
    }
    Answer found = read(file);
    const auto is_open = [&](const Task& task) {
      return is_untouched(*found.text, skeleton, task.name);
    };
    if (!found.text || trim(*found.text).empty() || std::ranges::all_of(lesson.tasks, is_open)) {
      fallback = std::move(found);
    } else if (std::ranges::count(edited, found.text, &Answer::text) == 0) {
      edited.push_back(std::move(found));
    }
  }
  if (edited.size() > 1) {
    std::vector<std::string> names(edited.size());
    std::ranges::transform(edited, names.begin(), [](const Answer& one) { return one.mark.file; });
    return no_answer(Stage::ambiguous, name_some(names) + " differ, and each could be " +
                                           lesson.exercise.filename().string() + "; keep only one");
  }
  const Answer& chosen = edited.empty() ? fallback : edited.front();
  if (const auto reason = forbidden_include(chosen.text.value_or(""))) {
    return no_answer(Stage::refused, chosen.mark.file + ": " + *reason);
  }
  return chosen;
} catch (const std::exception& error) {
  return no_answer(Stage::not_graded, error.what());
}

std::optional<std::string> forbidden_include(std::string_view source) {
  // The compiler joins lines first, even with spaces after the backslash, and reads %: as #.
  std::string text;
  for (const std::string_view line : split_lines(source)) {
    const std::string_view cut = line.substr(0, line.find_last_not_of(" \t\f\v") + 1);
    text += cut.ends_with('\\') ? std::string(cut, 0, cut.size() - 1) : std::string(line) + "\n";
  }
  text = replace_all(text, "%:", "#");
  for (const Token& token : tokenize(text)) {
    if (token.kind != TokenKind::directive) {
      continue;
    }
    const std::string_view line = token.text.substr(1);
    std::vector<Token> words = tokenize(line);
    std::erase_if(words, [](const Token& word) { return word.kind == TokenKind::comment; });
    if (words.size() > 1 &&
        is_one_of(words[0].text, {"include", "include_next", "import", "embed"}) &&
        !names_a_header(line.substr(words[1].offset))) {
      return "`" + std::string(trim(token.text.substr(0, 200))) +
             "` is not allowed; an answer may include only headers of the course and the system, "
             "by their plain names";
    }
  }
  return std::nullopt;
}

}  // namespace stencil::lab
