#include "lab/source/snapshot.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/tokenizer.hpp"

namespace stencil::lab {

Snapshot::Snapshot(const std::vector<fs::path>& sources, std::vector<fs::path> include_folders)
    : include_folders_(std::move(include_folders)) {
  for (const fs::path& source : sources) {
    read(source);
  }
}

void Snapshot::read(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || text_of(file) != nullptr) {
    return;
  }
  save_times_.push_back(fs::last_write_time(file, missing));
  const std::string text = read_if_present(file).value_or("");
  files_.push_back({file, text});
  for (const Token& token : tokenize(text)) {
    if (token.kind != TokenKind::directive) {
      continue;
    }
    const auto words = tokenize(token.text.substr(1));
    if (words.size() < 2 || words[0].text != "include") {
      continue;
    }
    const char opening = words[1].text.front();
    is_complete_ &= opening == '"' || opening == '<';
    const std::string_view rest = token.text.substr(words[1].offset + 2);
    const std::string_view name = rest.substr(0, rest.find_first_of("\">"));
    if (opening == '"') {
      read(fs::weakly_canonical(file.parent_path() / name, missing));
    }
    for (const fs::path& folder : include_folders_) {
      read(fs::weakly_canonical(fs::absolute(folder) / name, missing));
    }
  }
}

const std::string* Snapshot::text_of(const fs::path& file) const {
  const auto found = std::ranges::find_if(files_, [&](const File& known) {
    std::error_code missing;
    return known.path == file || fs::equivalent(known.path, file, missing);
  });
  return found == files_.end() ? nullptr : &found->text;
}

std::string Snapshot::fingerprint() const {
  std::string parts;
  for (const File& file : files_) {
    parts += stencil::fingerprint(file.text);
  }
  return stencil::fingerprint(parts);
}

bool Snapshot::is_same_save(const Snapshot& other) const {
  return save_times_ == other.save_times_ && fingerprint() == other.fingerprint();
}

}  // namespace stencil::lab
