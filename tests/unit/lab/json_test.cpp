/// @file
/// The bytes of stored JSON, and the keys of a diagnostic.
#include "emulator/diagnostics/json.hpp"

#include <gmock/gmock.h>

namespace stencil::diagnostics {
namespace {

TEST(Json, IsDumpedAsADocumentOrOnOneLineWhateverItsBytes) {
  const nlohmann::json value{{"name", "caf\xE9!"}};
  EXPECT_EQ(dump(value), "{\n  \"name\": \"caf\uFFFD!\"\n}\n");
  EXPECT_EQ(dump(value, JsonStyle::compact), "{\"name\":\"caf\uFFFD!\"}");
}

TEST(Json, HoldsEveryPartOfADiagnostic) {
  const Diagnostic diagnostic{Severity::warning,         Kind::race, {"a.hip", 3}, "here",
                              {{{"b.hip", 4}, "there"}}, "wait"};
  const std::string stored =
      R"({"advice":"wait","file":"a.hip","kind":"race","line":3,"message":"here",)"
      R"("notes":[{"file":"b.hip","line":4,"message":"there"}],"severity":"warning"})";
  EXPECT_EQ(dump(nlohmann::json(diagnostic), JsonStyle::compact), stored);
  EXPECT_EQ(to_text(nlohmann::json::parse(stored).get<Diagnostic>()), to_text(diagnostic));
}

TEST(Json, ReadsADiagnosticWithMembersMissingAsAnError) {
  const auto read = nlohmann::json::parse(R"({"kind": "own", "file": null})").get<Diagnostic>();
  EXPECT_EQ(
      dump(nlohmann::json(read), JsonStyle::compact),
      R"({"advice":"","file":"","kind":"own","line":0,"message":"","notes":[],"severity":"error"})");
}

}  // namespace
}  // namespace stencil::diagnostics
