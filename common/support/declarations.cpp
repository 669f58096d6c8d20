#include "support/declarations.hpp"

namespace stencil {
namespace {

bool opens_scope(const TokenRow& code, int first, int end) {
  return code[end] == "{" && first < end &&
         (code[first] == "namespace" || code[first + 1] == "namespace" ||
          code.is(end - 1, TokenKind::string));
}

void add_heads(const TokenRow& code, int first, int end, std::vector<Head>& heads) {
  for (int at = first; at < end; at = code.after(at)) {
    if (code.is_any(at, {";", "{"})) {
      heads.push_back({first, at, opens_scope(code, first, at)});
      if (heads.back().opens_scope) {
        add_heads(code, at + 1, code.partner(at), heads);
      }
      first = code.after(at);
    } else if (at == first && code.is(at, TokenKind::directive)) {
      ++first;
    }
  }
}

/// The parentheses after such a word are no parameter list.
bool is_specifier(const TokenRow& code, int at) {
  return code.is_any(at, {"__align__", "__attribute__", "__declspec", "__launch_bounds__",
                          "alignas", "decltype", "noexcept", "requires"});
}

int parameter_list(const TokenRow& code, Head head) {
  int angles = 0;
  bool is_operator = false;
  for (int at = head.first; at < head.end; at = code.after(at)) {
    is_operator = is_operator || code[at] == "operator";
    if (!is_operator) {
      angles += (code[at] == "<" ? 1 : 0) - (code[at] == ">" ? 1 : 0);
      if (angles == 0 && code[at] == "=") {
        break;
      }
    }
    if (angles == 0 && at > head.first && code[at] == "(" && !is_specifier(code, at - 1)) {
      return at;
    }
  }
  return nowhere;
}

}  // namespace

std::vector<Head> find_heads(const TokenRow& code) {
  std::vector<Head> heads;
  add_heads(code, 0, code.size(), heads);
  return heads;
}

bool has_body(const TokenRow& code, Head head) {
  return code[head.end] == "{" && code.partner(head.end) > head.end;
}

Signature signature_of(const TokenRow& code, Head head) {
  const int list = head.opens_scope ? nowhere : parameter_list(code, head);
  if (list == nowhere) {
    return {};
  }
  int name = list - 1;
  while (name > head.first && !code.is(name, TokenKind::identifier)) {  // An operator's symbols.
    --name;
  }
  while (name >= head.first + 2 && code[name - 1] == "::") {
    name -= 2;
  }
  return {name, list};
}

}  // namespace stencil
