/// @file
/// A Diagnostic as JSON, as the checker's report and `lab check --json` hold it.
///
/// The library finds these functions by the type of their argument, so `json(diagnostic)` and
/// `object.get<Diagnostic>()` work, for vectors too. A member that is absent is read as empty.
#pragma once

#include "emulator/diagnostics/diagnostics.hpp"
#include "support/json.hpp"

namespace stencil::diagnostics {

inline void to_json(nlohmann::json& object, const Note& note) {
  object = {{"file", note.where.file}, {"line", note.where.line}, {"message", note.message}};
}

inline void from_json(const nlohmann::json& object, Note& note) {
  note = {{member_or_empty(object, "file"), member_or_empty<int>(object, "line")},
          member_or_empty(object, "message")};
}

inline void to_json(nlohmann::json& object, const Diagnostic& diagnostic) {
  object = Note{diagnostic.where, diagnostic.message};
  object["severity"] = diagnostic.severity == Severity::error ? "error" : "warning";
  object["kind"] = std::string(diagnostic.kind);
  object["notes"] = diagnostic.notes;
  object["advice"] = diagnostic.advice;
}

inline void from_json(const nlohmann::json& object, Diagnostic& diagnostic) {
  const auto [where, message] = object.get<Note>();
  diagnostic = {
      member_or_empty(object, "severity") == "warning" ? Severity::warning : Severity::error,
      member_or_empty(object, "kind"),
      where,
      message,
      member_or_empty<std::vector<Note>>(object, "notes"),
      member_or_empty(object, "advice")};
}

}  // namespace stencil::diagnostics
