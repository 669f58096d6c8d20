/// @file
/// The look of results on the terminal.
#pragma once

#include <string>
#include <vector>

#include "lab/judging/result.hpp"
#include "lab/source/snapshot.hpp"

namespace stencil::lab {

/// Returns `text` with spaces added up to `width`.
std::string pad(std::string text, std::size_t width);

/// Returns the word for a verdict, coloured and of a fixed width.
std::string mark(Verdict verdict);

/// Returns the first few of `diagnostics` in the compiler's form, errors first. Those about a file
/// of `quoted` are followed by their source line.
std::string format_diagnostics(std::vector<Diagnostic> diagnostics,
                               const Snapshot& quoted = Snapshot({}));

/// Prints the last back end of `result`.
void show_backend(const LessonResult& result);

}  // namespace stencil::lab
