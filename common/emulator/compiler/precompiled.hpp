/// @file
/// Compiles the headers at the top of a file once, and the rest of it after each edit.
///
/// The cut is made in the preprocessed and translated text. So a precompiled header is found by
/// its exact content, can never be out of date, and declares nothing that the file does not
/// include.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "support/process.hpp"

namespace stencil::compiler {

/// Returns the command that precompiles the file `headers` to `result`.
using Precompile = std::function<Command(const fs::path& headers, const fs::path& result)>;
using Compile = std::function<Captured(std::string_view text)>;

/// Compiles `text`, with its leading headers from the folder `cache`. `flags` stands for all else
/// that the result depends on. Whatever is wrong with the cache, the result is that of `compile`.
Captured compile_with_cache(const fs::path& cache, const std::string& flags, std::string_view text,
                            const Precompile& precompile, const Compile& compile);

}  // namespace stencil::compiler
