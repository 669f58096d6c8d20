#include "lab/source/functions.hpp"

#include <algorithm>
#include <utility>

#include "support/declarations.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

/// The tokens that the compiler would see, and the directives.
struct LiveCode {
  TokenRow tokens;
  /// For each token, where the comment lines right above it begin, or its own offset.
  std::vector<std::size_t> comments;
};

/// Returns the words of a directive, without `#` and comments.
std::vector<std::string_view> words_of(const Token& directive) {
  std::vector<std::string_view> words;
  for (const Token& token : tokenize(directive.text.substr(1))) {
    if (token.kind != TokenKind::comment) {
      words.push_back(token.text);
    }
  }
  return words;
}

/// Returns how deep inside `#if 0` the text after `directive` lies.
int disabled_depth_after(const Token& directive, int depth) {
  const auto words = words_of(directive);
  const std::string_view name = words.empty() ? "" : words[0];
  if (depth == 0) {
    return words == std::vector<std::string_view>{"if", "0"} ? 1 : 0;
  }
  if (name.starts_with("if")) {
    return depth + 1;
  }
  return name == "endif" || (depth == 1 && name.starts_with("el")) ? depth - 1 : depth;
}

LiveCode live_code(std::string_view source) {
  std::vector<Token> tokens;
  std::vector<std::size_t> comments;
  int disabled_depth = 0;
  std::size_t previous_end = 0;
  std::size_t comment = std::string_view::npos;
  for (const Token& token : tokenize(source)) {
    const auto breaks =
        std::ranges::count(source.substr(previous_end, token.offset - previous_end), '\n');
    previous_end = token.end();
    if (breaks > 1) {
      comment = std::string_view::npos;
    }
    if (token.kind == TokenKind::comment) {
      comment = breaks > 0 ? std::min(comment, token.offset) : comment;
      continue;
    }
    if (disabled_depth == 0) {
      tokens.push_back(token);
      comments.push_back(std::min(comment, token.offset));
    }
    if (token.kind == TokenKind::directive) {
      disabled_depth = disabled_depth_after(token, disabled_depth);
    }
    comment = std::string_view::npos;
  }
  return {TokenRow(std::move(tokens)), std::move(comments)};
}

/// Returns the tokens from `first` up to `end`, each followed by `separator`.
std::string spell(const TokenRow& code, int first, int end, std::string_view separator) {
  std::string spelling;
  for (int at = first; at < end; ++at) {
    const bool is_directive = code.is(at, TokenKind::directive);
    for (const auto word : is_directive ? words_of(code.token(at)) : std::vector{code[at]}) {
      spelling.append(word).append(separator);
    }
  }
  return spelling;
}

/// Returns an outline that holds only the problem, if `source` has one.
Outline problem_in(std::string_view source, const TokenRow& code) {
  if (const auto zero = source.find('\0'); zero != std::string_view::npos) {
    return {.problem = "this is not plain text; save it as UTF-8",
            .problem_line = 1 + static_cast<int>(std::ranges::count(source.substr(0, zero), '\n'))};
  }
  if (contains(source, "\r") && !contains(source, "\n")) {
    return {.problem = "its lines end in CR alone; save it with LF or CRLF", .problem_line = 1};
  }
  if (const int at = code.faulty_bracket(); at != nowhere) {
    return {.problem = "this '" + std::string(code[at]) + "' " +
                       (code.is_any(at, {"(", "[", "{"}) ? "is not closed" : "closes nothing"),
            .problem_line = code.token(at).line};
  }
  return {};
}

/// Returns the innermost of the namespaces so far that is still open at `offset`.
Scope scope_at(const std::vector<ScopeEnd>& namespaces, std::size_t offset) {
  const auto open = std::find_if(namespaces.rbegin(), namespaces.rend(),
                                 [&](const ScopeEnd& end) { return end.offset > offset; });
  return open == namespaces.rend() ? Scope() : open->scope;
}

}  // namespace

Outline outline(std::string_view source) {
  const auto [code, comments] = live_code(source);
  Outline result = problem_in(source, code);
  if (!result.problem.empty()) {
    return result;
  }
  for (const Head head : find_heads(code)) {
    if (!has_body(code, head)) {
      continue;
    }
    const int close = code.partner(head.end);
    Scope scope = scope_at(result.scope_ends, code.token(head.first).offset);
    if (const int keyword = code.find(head.first, {"namespace", "{"});
        keyword < head.end && head.opens_scope) {
      const std::string name = spell(code, keyword + 1, head.end, "");
      scope.name += name.empty() ? "" : name + "::";
      scope.is_local |= name.empty();
      result.scope_ends.push_back({scope, code.token(close).offset});
    } else if (const auto [name, list] = signature_of(code, head); list != nowhere) {
      result.functions.push_back({scope, scope.name + spell(code, name, list, ""),
                                  spell(code, list + 1, code.partner(list), "\n"),
                                  spell(code, head.first, close + 1, "\n"),
                                  code.token(list - 1).line, comments[head.first],
                                  code.token(head.first).offset, code.token(close).end()});
    }
  }
  std::ranges::sort(result.scope_ends, {}, &ScopeEnd::offset);
  return result;
}

}  // namespace stencil::lab
