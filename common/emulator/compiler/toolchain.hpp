/// @file
/// The host compiler, and the flags that make its code run on the emulator.
#pragma once

#include "emulator/compiler/job.hpp"

namespace stencil::compiler {

/// Returns the folder that is laid out like ROCm's or CUDA's, with `bin`, `include` and `lib`.
fs::path toolkit();

/// Returns the g++ that the emulator was built with.
std::string host_compiler();

/// Returns the archiver that goes with it.
std::string archiver();

/// Returns the flags that the preprocessor and the compiler both get for `source`.
Words compile_flags(const Job& job, const Input& source);

/// Returns the further flags of the preprocessor.
Words preprocess_flags(const Job& job, const Input& source);

/// Returns what ends the linker's command.
Words link_flags(const Job& job);

}  // namespace stencil::compiler
