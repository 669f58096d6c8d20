/// @file
/// Finds the declarations at namespace scope, and the functions among them, by their shape alone.
#pragma once

#include <vector>

#include "support/token_row.hpp"

namespace stencil {

/// A declaration at namespace scope, without its body.
struct Head {
  int first = nowhere;
  int end = nowhere;         ///< Its `;` or its `{`.
  bool opens_scope = false;  ///< It is a namespace or an `extern "C"` block.
};

/// Returns the heads in `code` in order, so those inside a scope follow the one that opens it.
std::vector<Head> find_heads(const TokenRow& code);

/// Says whether `head` ends in a brace that is closed.
bool has_body(const TokenRow& code, Head head);

/// Where the parts of a function's head lie.
struct Signature {
  int name = nowhere;        ///< Its first token: the `S` of `S::f`, the `operator` of `operator<`.
  int parameters = nowhere;  ///< The `(` that follows the name.
};

/// Returns the signature of the function that `head` declares. Both parts are `nowhere` if it has
/// no parameter list.
Signature signature_of(const TokenRow& code, Head head);

}  // namespace stencil
