/// @file
/// Source text as a row of tokens that can be replaced one by one, so that lines stay in place.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/tokenizer.hpp"

namespace stencil::translator {

/// What a search returns when it finds nothing.
inline constexpr int nowhere = -1;

/// The tokens of a text, comments and directives aside. Reading always sees the original.
class Source {
 public:
  explicit Source(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }

  /// Returns the text of a token, or nothing outside the source.
  std::string_view operator[](int at) const { return holds(at) ? tokens_[at].text : ""; }
  bool is(int at, TokenKind kind) const { return holds(at) && tokens_[at].kind == kind; }
  bool is_any(int at, std::initializer_list<std::string_view> texts) const;

  /// Says whether a token is from the file that was preprocessed, and not from one of its headers.
  bool in_main_file(int at) const { return holds(at) && in_main_file_[at]; }

  /// Says whether the token after `at` follows it with no space between.
  bool touches_next(int at) const;

  /// Returns the bracket that pairs with the `(`, `[`, `{`, `)`, `]` or `}` at `at`.
  int partner(int at) const { return holds(at) ? partners_[at] : nowhere; }

  /// Returns the token after `at`, or after the whole bracket that `at` opens.
  int after(int at) const { return (partner(at) > at ? partner(at) : at) + 1; }

  /// Returns the first of `texts` from `from` on, looking neither into brackets nor past a `;`.
  int find(int from, std::initializer_list<std::string_view> texts) const;

  /// Returns the first token of the declaration that holds `at`.
  int declaration_start(int at) const;

  /// Returns the tokens from `first` to `last` on one line.
  std::string spell(int first, int last) const;

  void replace(int at, std::string text) { edits_[at].text = std::move(text); }
  void append(int at, const std::string& text) { edits_[at].suffix += text; }

  /// Turns the tokens from `first` to `last` into spaces, which keeps the columns of the rest.
  void blank(int first, int last);

  /// Returns the text with all edits.
  std::string edited() const;

 private:
  struct Edit {
    std::string text;  ///< Empty keeps the token.
    std::string suffix;
  };

  bool holds(int at) const { return at >= 0 && at < size(); }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<bool> in_main_file_;
  std::vector<int> partners_;
  std::map<int, Edit> edits_;
};

}  // namespace stencil::translator
