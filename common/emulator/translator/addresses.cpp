/// @file
/// Rewrites the casts to `void*` that would hide a kernel's parameters from hipLaunchKernel.
#include "emulator/translator/rewrites.hpp"

namespace stencil::translator {
namespace {

/// Returns the token after `void*`, with or without `const`, if that type starts at `at`.
int after_void_pointer(const Source& source, int at) {
  at += source[at] == "const" ? 1 : 0;
  if (source[at++] != "void") {
    return nowhere;
  }
  at += source[at] == "const" ? 1 : 0;
  return source[at] == "*" ? at + 1 : nowhere;
}

/// Tells the operand of `(void*)x` from what follows `f(void*)` or `sizeof(void*)`.
bool starts_operand(const Source& source, int open, int at) {
  const bool is_list = source.is_any(open - 1, {")", "]", ">"}) ||
                       (source.is(open - 1, TokenKind::identifier) && source[open - 1] != "return");
  return !is_list && (source.is_any(at, {"&", "(", "::"}) || source.is(at, TokenKind::identifier));
}

}  // namespace

bool takes_kernel_address(const Source& source, int at) {
  const std::string_view name = source[at];
  return (name == "hipLaunchKernel" || name == "hipLaunchCooperativeKernel" ||
          name == "hipFuncGetAttributes" || name.starts_with("hipOccupancy")) &&
         !source.in_system_header(at);
}

void rewrite_casts(Source& source) {
  bool is_declared = false;  // A file may have code above its first header of HIP.
  for (int at = 0; at < source.size(); ++at) {
    is_declared = is_declared || source[at] == "AnyAddress";
    if (!is_declared || source.in_system_header(at)) {
      continue;
    }
    if (source[at] == "(") {
      const int close = after_void_pointer(source, at + 1);
      if (close != nowhere && close == source.partner(at) &&
          starts_operand(source, at, close + 1)) {
        source.append(close, "(::hip_emulator::AnyAddress)");
      }
    } else if (source[at] == "reinterpret_cast") {
      const int close = after_void_pointer(source, at + 2);
      if (source[close] == ">" && source[close + 1] == "(") {
        source.replace(at, "static_cast     ");
        source.append(close + 1, "(::hip_emulator::AnyAddress)(");
        source.append(source.partner(close + 1), ")");
      }
    }
  }
}

}  // namespace stencil::translator
