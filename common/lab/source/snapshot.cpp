#include "lab/source/snapshot.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/tokenizer.hpp"

namespace stencil::lab {

Snapshot::Snapshot(const std::vector<fs::path>& sources) {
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
    const std::string_view name = words[1].text;
    if (name.starts_with('"')) {
      read(fs::weakly_canonical(file.parent_path() / name.substr(1, name.size() - 2), missing));
    } else if (name != "<") {
      is_complete_ = false;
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
