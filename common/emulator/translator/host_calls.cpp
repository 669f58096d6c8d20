/// @file
/// Finds device code that calls a host function. Nothing here resolves names as a compiler does, so
/// a name that could mean anything else is left alone.
#include <algorithm>
#include <set>

#include "emulator/translator/rewrites.hpp"
#include "support/declarations.hpp"

namespace stencil::translator {
namespace {

using Names = std::set<std::string_view>;

bool has_word(const Source& source, Head head, std::initializer_list<std::string_view> words) {
  const int at = source.find(head.first, words);
  return at != nowhere && at < head.end;
}

/// Returns the name of the free function that `head` declares in the main file.
int function_name(const Source& source, Head head) {
  if (!source.in_main_file(head.first) ||
      has_word(source, head, {"=", "operator", "typedef", "using", "__attribute__"})) {
    return nowhere;
  }
  const auto [name, parameters] = signature_of(source, head);
  const bool is_one_word = name + 1 == parameters && source[name - 1] != "::";
  return is_one_word && name > head.first ? name : nowhere;
}

/// Returns the functions that the main file defines for the host, and whose names nothing else
/// at namespace scope has.
Names host_functions(const Source& source, const std::vector<Head>& heads) {
  Names defined;
  std::set<int> declared_at;
  for (const Head head : heads) {
    const int name = function_name(source, head);
    if (name != nowhere &&
        !has_word(source, head, {"__device__", "__global__", "constexpr", "consteval"})) {
      declared_at.insert(name);
      if (has_body(source, head)) {
        defined.insert(source[name]);
      }
    }
  }
  if (defined.empty()) {
    return defined;
  }
  const auto drop_namesakes = [&](Head head) {
    for (int at = head.first; at < head.end; at = source.after(at)) {
      const int name = source[at] == "(" && source.is_any(at + 1, {"*", "&"}) ? at + 2 : at;
      if (source.is(name, TokenKind::identifier) && !declared_at.contains(name)) {
        defined.erase(source[name]);
      }
    }
  };
  std::ranges::for_each(heads, drop_namesakes);
  for (int at = 0; at < source.size(); ++at) {
    if (source[at] == "friend") {
      drop_namesakes({at, source.find(at, {";", "{"})});
    }
  }
  return defined;
}

/// Tells `x = a * f(b)` and `g(a, f(b))` from `T* f(b)` and `T a, f(b)`, which declare an `f`.
bool is_in_expression(const Source& source, int at) {
  bool in_list = false;
  for (--at; at >= 0 && !source.is_any(at, {";", "{", "}"}); --at) {
    if (source.is_any(at, {"(", "["})) {
      return !source.is_any(at - 1, {"for", "if", "switch"});
    }
    if (source[at] == "return" || (source[at] == "=" && !in_list)) {
      return true;
    }
    in_list = in_list || source[at] == ",";
    at = source.is_any(at, {")", "]"}) ? source.partner(at) : at;
  }
  return false;
}

bool is_call(const Source& source, int name) {
  if (source[name + 1] != "(") {
    return false;
  }
  if (source.is(name - 1, TokenKind::identifier)) {
    return source.is_any(name - 1, {"return", "else", "do"});
  }
  return !source.is_any(name - 1, {"*", "&", ">", ","}) || is_in_expression(source, name);
}

/// Returns the calls of `hosts` in a function, but for those of names that it may declare itself.
std::vector<int> host_calls(const Source& source, Head head, const Names& hosts) {
  std::vector<int> calls;
  Names local;
  int evaluated_from = head.end;
  for (int at = head.first; at < source.partner(head.end); ++at) {
    if (source[at] == "if" && source[at + 1] == "constexpr") {
      return {};  // The call may be in a branch that is dropped.
    }
    if (source.is_any(at, {"sizeof", "decltype", "noexcept"})) {
      evaluated_from = std::max(evaluated_from, source.after(at + 1));
    }
    if (!hosts.contains(source[at]) || source.is_any(at - 1, {".", "->"})) {
      continue;
    }
    if (at < head.end || !is_call(source, at)) {
      local.insert(source[at]);
    } else if (at >= evaluated_from && source[at - 1] != "::") {
      calls.push_back(at);
    }
  }
  std::erase_if(calls, [&](int call) { return local.contains(source[call]); });
  return calls;
}

/// A function that is also for the host may call host functions, as long as no kernel gets there.
bool is_for_device_only(const Source& source, Head head) {
  return has_body(source, head) && function_name(source, head) != nowhere &&
         has_word(source, head, {"__global__", "__device__"}) &&
         !has_word(source, head, {"__host__", "constexpr"});
}

}  // namespace

void refuse_host_calls(Source& source) {
  std::vector<Head> heads = find_heads(source);
  std::erase_if(heads, [](Head head) { return head.opens_scope; });
  const Names hosts = host_functions(source, heads);
  for (const Head head : heads) {
    if (!is_for_device_only(source, head)) {
      continue;
    }
    for (const int call : host_calls(source, head, hosts)) {
      std::string text = "([] { static_assert(false, \"";
      text.append(source[call])
          .append(" is a host function, which GPU code cannot call: add __device__ in front of ")
          .append("its definition, or __host__ __device__ if the host calls it too\"); }(), ")
          .append(source[call]);
      source.replace(call, text);
      source.append(source.partner(call + 1), ")");
    }
  }
}

}  // namespace stencil::translator
