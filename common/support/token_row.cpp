#include "support/token_row.hpp"

#include <utility>

namespace stencil {
namespace {

/// Returns the bracket that closes `c`, or zero if `c` opens none.
char closer_of(char c) {
  return c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : '\0';
}

}  // namespace

TokenRow::TokenRow(std::vector<Token> tokens)
    : tokens_(std::move(tokens)), partners_(tokens_.size(), nowhere) {
  const auto blame = [&](int at) {
    faulty_bracket_ = faulty_bracket_ == nowhere ? at : faulty_bracket_;
  };
  std::vector<int> open;
  for (int at = 0; at < size(); ++at) {
    const char c = tokens_[at].text.front();  // No other token starts with a bracket.
    const bool closes = c == ')' || c == ']' || c == '}';
    if (closer_of(c) != '\0') {
      open.push_back(at);
    } else if (closes && open.empty()) {
      blame(at);
    } else if (closes) {
      if (closer_of(tokens_[open.back()].text.front()) != c) {
        blame(open.back());
      }
      partners_[at] = open.back();
      partners_[open.back()] = at;
      open.pop_back();
    }
  }
  if (!open.empty()) {
    blame(open.back());
  }
}

bool TokenRow::touches_next(int at) const {
  return holds(at) && holds(at + 1) && tokens_[at].end() == tokens_[at + 1].offset;
}

int TokenRow::find(int from, std::initializer_list<std::string_view> texts) const {
  for (int at = from; holds(at); at = after(at)) {
    if (is_any(at, texts)) {
      return at;
    }
    if (is_any(at, {";", ")", "]", "}"})) {
      break;
    }
  }
  return nowhere;
}

}  // namespace stencil
