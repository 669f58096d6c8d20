#include "support/tokenizer.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace stencil {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_quote(char c) {
  return c == '"' || c == '\'';
}

bool is_word_character(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> in_word{};
    for (int n = 0; n < 256; ++n) {
      in_word[n] = (n >= 'a' && n <= 'z') || (n >= 'A' && n <= 'Z') || (n >= '0' && n <= '9') ||
                   n == '_' || n == '$' || n > 127;
    }
    return in_word;
  }();
  return table[static_cast<unsigned char>(c)];
}

bool is_one_of(char c, std::string_view set) {
  return std::ranges::find(set, c) != set.end();
}

bool is_encoding_prefix(std::string_view word) {
  return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

/// Reads a source once, from its first byte to its last.
class Scanner {
 public:
  explicit Scanner(std::string_view source)
      : source_(source), at_(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {}

  std::vector<Token> tokens() {
    std::vector<Token> result;
    // Library headers have a token in about six bytes. Pages that stay unused cost nothing.
    result.reserve(source_.size() / 4);
    for (skip_space(); !done(); skip_space()) {
      const std::size_t start = at_;
      const TokenKind kind = starts_line_ && peek() == '#' ? scan_directive() : scan_token();
      const std::string_view text = source_.substr(start, at_ - start);
      starts_line_ = starts_line_ && kind == TokenKind::comment;
      result.push_back({text, start, line_, kind});
      if (kind != TokenKind::identifier && kind != TokenKind::punctuation) {
        line_ += std::ranges::count(text, '\n');
      }
    }
    return result;
  }

 private:
  bool done() const { return at_ >= source_.size(); }
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool at_line_end() const {
    return done() || peek() == '\n' || (peek() == '\r' && peek(1) == '\n');
  }
  // The preprocessor spells an accented letter of an identifier as a universal character name.
  bool in_word() const {
    return is_word_character(peek()) || (peek() == '\\' && is_one_of(peek(1), "uU"));
  }

  bool skip(std::string_view text) {
    const bool found = peek() == text.front() && source_.substr(at_).starts_with(text);
    at_ += found ? text.size() : 0;
    return found;
  }

  bool skip_splice() { return skip("\\\n") || skip("\\\r\n"); }

  void skip_past(std::string_view text) {
    const std::size_t found = source_.find(text, at_);
    at_ = found == std::string_view::npos ? source_.size() : found + text.size();
  }

  void skip_space() {
    while (!done()) {
      if (const char c = peek(); is_space(c)) {
        starts_line_ = starts_line_ || c == '\n';
        line_ += c == '\n' ? 1 : 0;
        ++at_;
      } else if (c == '\\' && skip_splice()) {
        ++line_;
      } else {
        return;
      }
    }
  }

  TokenKind scan_directive() {
    while (!at_line_end()) {
      if (!skip_splice()) {
        scan_token();
      }
    }
    return TokenKind::directive;
  }

  TokenKind scan_token() {
    const char c = peek();
    const char next = peek(1);
    if (is_digit(c) || (c == '.' && is_digit(next))) {
      return scan_number();
    }
    if (in_word() || is_quote(c)) {
      return scan_word_or_literal();
    }
    if (c == '/' && (next == '/' || next == '*')) {
      return scan_comment();
    }
    at_ += (c == ':' && next == ':') || (c == '-' && next == '>') ? 2 : 1;
    return TokenKind::punctuation;
  }

  TokenKind scan_comment() {
    if (skip("/*")) {
      skip_past("*/");
    } else {
      while (!at_line_end()) {
        at_ += skip_splice() ? 0 : 1;
      }
    }
    return TokenKind::comment;
  }

  TokenKind scan_number() {
    while (is_word_character(peek()) || peek() == '.' ||
           (peek() == '\'' && is_word_character(peek(1)))) {
      at_ += is_one_of(peek(), "eEpP") && is_one_of(peek(1), "+-") ? 2 : 1;
    }
    return TokenKind::number;
  }

  TokenKind scan_word_or_literal() {
    const std::size_t start = at_;
    while (in_word()) {
      ++at_;
    }
    if (!is_quote(peek())) {
      return TokenKind::identifier;
    }
    const std::string_view word = source_.substr(start, at_ - start);
    if (word.ends_with('R') && is_encoding_prefix(word.substr(0, word.size() - 1)) && skip("\"")) {
      return scan_raw_string();
    }
    return is_encoding_prefix(word) ? scan_quoted() : TokenKind::identifier;
  }

  TokenKind scan_raw_string() {
    std::string closing = ")";
    for (; !at_line_end() && peek() != '('; ++at_) {
      closing += peek();
    }
    if (skip("(")) {
      skip_past(closing + '"');
    }
    return TokenKind::string;
  }

  TokenKind scan_quoted() {
    const std::string_view quote = source_.substr(at_++, 1);
    while (!at_line_end() && !skip(quote)) {
      if (!skip_splice()) {
        at_ = std::min(at_ + (peek() == '\\' ? 2 : 1), source_.size());
      }
    }
    return quote == "'" ? TokenKind::character : TokenKind::string;
  }

  std::string_view source_;
  std::size_t at_;
  int line_ = 1;
  bool starts_line_ = true;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  return Scanner(source).tokens();
}

}  // namespace stencil
