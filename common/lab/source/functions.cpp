#include "lab/source/functions.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/text.hpp"
#include "support/tokenizer.hpp"

namespace stencil::lab {
namespace {

/// Words whose parentheses are no parameter list.
constexpr std::array<std::string_view, 8> specifiers = {
    "__align__", "__attribute__", "__declspec", "__launch_bounds__",
    "alignas",   "decltype",      "noexcept",   "requires"};

/// A token of code, and the comments around it.
struct Piece {
  Token token;
  std::size_t comment = 0;  ///< Where the comment lines right above it begin, or its own offset.
  std::size_t partner = 0;  ///< The index of the closing bracket, or its own.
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

std::vector<Piece> pieces_of(std::string_view source) {
  std::vector<Piece> pieces;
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
      pieces.push_back({token, std::min(comment, token.offset), pieces.size()});
    }
    if (token.kind == TokenKind::directive) {
      disabled_depth = disabled_depth_after(token, disabled_depth);
    }
    comment = std::string_view::npos;
  }
  return pieces;
}

class Outliner {
 public:
  explicit Outliner(std::string_view source) : pieces_(pieces_of(source)) {
    if (const auto zero = source.find('\0'); zero != std::string_view::npos) {
      result_.problem = "this is not plain text; save it as UTF-8";
      result_.problem_line = 1 + std::ranges::count(source.substr(0, zero), '\n');
    } else if (contains(source, "\r") && !contains(source, "\n")) {
      result_.problem = "its lines end in CR alone; save it with LF or CRLF";
      result_.problem_line = 1;
    } else if (match_brackets()) {
      read_scope({}, 0, pieces_.size());
    }
  }

  const Outline& result() const { return result_; }

 private:
  std::string_view text(std::size_t at) const { return pieces_[at].token.text; }

  bool fail(std::size_t at, const std::string& problem) {
    result_.problem = "this '" + std::string(text(at)) + "' " + problem;
    result_.problem_line = pieces_[at].token.line;
    return false;
  }

  bool match_brackets() {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      if (contains("({[", text(at))) {
        open.push_back(at);
      } else if (const auto kind = std::string_view(")}]").find(text(at)); kind < 3) {
        if (open.empty()) {
          return fail(at, "closes nothing");
        }
        if (text(open.back())[0] != "({["[kind]) {
          return fail(open.back(), "is not closed");
        }
        pieces_[open.back()].partner = at;
        open.pop_back();
      }
    }
    return open.empty() || fail(open.back(), "is not closed");
  }

  std::string spell(std::size_t first, std::size_t end) const {
    std::string spelling;
    for (std::size_t at = first; at < end; ++at) {
      const Token& token = pieces_[at].token;
      const bool is_directive = token.kind == TokenKind::directive;
      for (const auto word : is_directive ? words_of(token) : std::vector{token.text}) {
        spelling.append(word).append("\n");
      }
    }
    return spelling;
  }

  /// Reads the declarations from `at` to `end`.
  void read_scope(const Scope& scope, std::size_t at, std::size_t end) {
    for (std::size_t first = at; at < end; at = pieces_[at].partner + 1) {
      if (text(at) == "{") {
        read_block(scope, first, at);
      }
      if (text(at) == "{" || text(at) == ";" ||
          (at == first && pieces_[at].token.kind == TokenKind::directive)) {
        first = pieces_[at].partner + 1;
      }
    }
  }

  /// Reads the declaration that begins at `first` and has its opening brace at `brace`.
  void read_block(Scope scope, std::size_t first, std::size_t brace) {
    const std::size_t close = pieces_[brace].partner;
    first += text(first) == "inline" && text(first + 1) == "namespace" ? 1 : 0;
    if (text(first) == "namespace") {
      const std::string name = replace_all(spell(first + 1, brace), "\n", "");
      scope.name += name.empty() ? "" : name + "::";
      scope.is_local |= name.empty();
      read_scope(scope, brace + 1, close);
      result_.scope_ends.push_back({scope, pieces_[close].token.offset});
    } else if (text(first) == "extern" && brace == first + 2) {
      read_scope(scope, brace + 1, close);
    } else if (const auto list = find_parameters(first, brace)) {
      result_.functions.push_back(
          {scope, scope.name + name_before(*list, first), spell(*list + 1, pieces_[*list].partner),
           spell(first, close + 1), pieces_[*list - 1].token.line, pieces_[first].comment,
           pieces_[first].token.offset, pieces_[close].token.end()});
    }
  }

  /// Returns the opening parenthesis of the parameter list, if this is the head of a function.
  std::optional<std::size_t> find_parameters(std::size_t first, std::size_t brace) const {
    int angles = 0;
    bool is_operator = false;
    for (std::size_t at = first; at < brace; at = pieces_[at].partner + 1) {
      is_operator |= text(at) == "operator";
      if (!is_operator) {
        angles += (text(at) == "<" ? 1 : 0) - (text(at) == ">" ? 1 : 0);
        if (angles == 0 && text(at) == "=") {
          break;
        }
      }
      if (angles == 0 && at > first && text(at) == "(" &&
          std::ranges::count(specifiers, text(at - 1)) == 0) {
        return at;
      }
    }
    return std::nullopt;
  }

  std::string name_before(std::size_t list, std::size_t first) const {
    std::size_t at = list - 1;
    while (at > first && pieces_[at].token.kind != TokenKind::identifier) {  // An operator.
      --at;
    }
    while (at >= first + 2 && text(at - 1) == "::") {
      at -= 2;
    }
    return replace_all(spell(at, list), "\n", "");
  }

  std::vector<Piece> pieces_;
  Outline result_;
};

}  // namespace

Outline outline(std::string_view source) {
  return Outliner(source).result();
}

}  // namespace stencil::lab
