#include "support/tokenizer.hpp"

#include <algorithm>
#include <string>

namespace stencil {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) > 127;
}

bool is_encoding_prefix(std::string_view word) {
  return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

class Scanner {
 public:
  explicit Scanner(std::string_view source)
      : source_(source), at_(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {}

  std::vector<Token> tokens() {
    std::vector<Token> result;
    std::size_t counted = 0;
    int line = 1;
    for (skip_space(); !done(); skip_space()) {
      const std::size_t start = at_;
      line += std::ranges::count(source_.substr(counted, start - counted), '\n');
      counted = start;
      const TokenKind kind = starts_line_ && peek() == '#' ? scan_directive() : scan_token();
      starts_line_ = starts_line_ && kind == TokenKind::comment;
      result.push_back({kind, source_.substr(start, at_ - start), start, line});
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
      if (is_one_of(peek(), " \t\r\n\f\v")) {
        starts_line_ = starts_line_ || peek() == '\n';
        ++at_;
      } else if (!skip_splice()) {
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
    if (skip("//")) {
      while (!at_line_end()) {
        at_ += skip_splice() ? 0 : 1;
      }
      return TokenKind::comment;
    }
    if (skip("/*")) {
      skip_past("*/");
      return TokenKind::comment;
    }
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      return scan_number();
    }
    if (in_word() || is_one_of(peek(), "\"'")) {
      return scan_word_or_literal();
    }
    if (!skip("::") && !skip("->")) {
      ++at_;
    }
    return TokenKind::punctuation;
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
    const std::string_view word = source_.substr(start, at_ - start);
    if (word.ends_with('R') && is_encoding_prefix(word.substr(0, word.size() - 1)) && skip("\"")) {
      return scan_raw_string();
    }
    if (is_encoding_prefix(word) && is_one_of(peek(), "\"'")) {
      return scan_quoted();
    }
    return TokenKind::identifier;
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
  bool starts_line_ = true;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  return Scanner(source).tokens();
}

}  // namespace stencil
