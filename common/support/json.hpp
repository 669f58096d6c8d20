/// @file
/// The one way to write JSON, and a tolerant way to read a member.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace stencil {

/// How dump() lays out its text.
enum class JsonStyle {
  document,  ///< Indented, and with a line end, as a whole file is.
  compact,   ///< With no white space and no line end.
};

/// Returns `value` as text. Bytes that are not UTF-8 become U+FFFD, since a path or a learner's
/// output may hold any.
template <class Json = nlohmann::json>
std::string dump(const Json& value, JsonStyle style = JsonStyle::document) {
  const bool is_document = style == JsonStyle::document;
  return value.dump(is_document ? 2 : -1, ' ', false, Json::error_handler_t::replace) +
         (is_document ? "\n" : "");
}

/// Returns the member `key` of `object`, or the empty value if it is absent or null.
template <class Value = std::string>
Value member_or_empty(const nlohmann::json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<Value>() : Value();
}

}  // namespace stencil
