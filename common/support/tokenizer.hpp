/// @file
/// Splits C++ source into tokens, without parsing it and without ever failing.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace stencil {

/// What a Token is.
enum class TokenKind {
  identifier,   ///< Keywords too. Every byte above 127 counts as a letter.
  number,       ///< With its separators, exponent and suffix.
  string,       ///< Raw or not, with its prefix and quotes.
  character,    ///< With its prefix and quotes.
  comment,      ///< Of either form, without the line end.
  directive,    ///< A whole preprocessor line with its continuations, without the line end.
  punctuation,  ///< `::`, `->`, or any other single character.
};

/// A piece of the source, which must outlive it.
struct Token {
  std::string_view text;
  std::size_t offset = 0;  ///< In bytes from the start of the source.
  int line = 1;            ///< Of the first character.
  TokenKind kind = TokenKind::punctuation;

  /// Returns the offset just past the token.
  std::size_t end() const { return offset + text.size(); }
};

/// Returns the tokens of `source` in order. Only white space, line splices and a byte order mark
/// lie between them. A literal that is not closed ends with its line, a comment with the source.
std::vector<Token> tokenize(std::string_view source);

}  // namespace stencil
