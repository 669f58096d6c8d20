/// @file
/// Tokens in a row, with their brackets paired, and the searches that this allows.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "support/tokenizer.hpp"

namespace stencil {

/// What a search among tokens returns when it finds nothing.
inline constexpr int nowhere = -1;

/// Tokens by number. Every question may be asked of a number outside the row.
class TokenRow {
 public:
  /// `tokens` must hold no comments.
  explicit TokenRow(std::vector<Token> tokens);

  int size() const { return static_cast<int>(tokens_.size()); }
  bool holds(int at) const { return at >= 0 && at < size(); }

  /// Returns a token with its place in the text. @throws std::out_of_range outside the row.
  const Token& token(int at) const { return tokens_.at(at); }

  /// Returns the text of a token, or nothing outside the row.
  std::string_view operator[](int at) const { return holds(at) ? tokens_[at].text : ""; }
  bool is(int at, TokenKind kind) const { return holds(at) && tokens_[at].kind == kind; }

  bool is_any(int at, std::initializer_list<std::string_view> texts) const {
    const std::string_view text = (*this)[at];
    bool found = false;
    for (const std::string_view wanted : texts) {
      found = found || text == wanted;
    }
    return found;
  }

  /// Says whether the token after `at` follows it with no space between.
  bool touches_next(int at) const;

  /// Returns the bracket that pairs with the `(`, `[`, `{`, `)`, `]` or `}` at `at`. A closing
  /// bracket pairs with the innermost open one, of whatever shape.
  int partner(int at) const { return holds(at) ? partners_[at] : nowhere; }

  /// Returns the first bracket that proves to close nothing, or not to be closed by its own shape.
  int faulty_bracket() const { return faulty_bracket_; }

  /// Returns the token after `at`, or after the whole bracket that `at` opens.
  int after(int at) const { return (partner(at) > at ? partner(at) : at) + 1; }

  /// Returns the first of `texts` from `from` on, looking neither into brackets nor past a `;`.
  int find(int from, std::initializer_list<std::string_view> texts) const;

 private:
  std::vector<Token> tokens_;
  std::vector<int> partners_;
  int faulty_bracket_ = nowhere;
};

}  // namespace stencil
