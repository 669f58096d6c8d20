/// @file
/// What all parts of the emulator share: whether it watches, and how a call fails.
#pragma once

#include <hip/hip_runtime_api.h>

#include "emulator/diagnostics/diagnostics.hpp"

namespace hip_emulator {

namespace diagnostics = stencil::diagnostics;
using diagnostics::CallStack;
using diagnostics::Diagnostic;
using diagnostics::Kind;

/// Returns the one `T` of the process. It is never destroyed, since the destructors of a program's
/// own globals may still call HIP.
template <class T>
T& the() {
  static T* const instance = new T;
  return *instance;
}

/// Set for good when watched code is loaded. Until then nothing pays for the watching.
inline bool watching = false;

/// A call into the emulator. Its stack is captured only if something may ask for it later.
struct Call {
  explicit Call(const char* function);
  std::string name;
  CallStack stack{};

  /// The calls so far.
  static inline std::uint64_t count = 0;
};

/// Returns the line of the code under test that called into the emulator.
diagnostics::Location here();

/// Reports `diagnostic` with the hooks switched off, since a sink may be watched code itself.
void complain(const Diagnostic& diagnostic);

/// Reports a fault after which the program cannot go on.
[[noreturn]] void give_up(const Diagnostic& diagnostic);

/// Reports a warning, in watched runs only.
void warn(const Diagnostic& diagnostic);

/// Keeps `error` for hipGetLastError and returns it.
hipError_t fail(hipError_t error);

/// Reports `diagnostic` at the caller's line, and fails with `error`.
hipError_t fail(hipError_t error, Diagnostic diagnostic);

/// Stores the result of a query.
template <class T, class Value>
hipError_t answer(T* result, const Value& value) {
  if (result == nullptr) {
    return fail(hipErrorInvalidValue);
  }
  *result = value;
  return hipSuccess;
}

/// Who makes the accesses that the hooks report.
enum class Actor : unsigned char { nobody, host, kernel };

/// Other threads of the process keep `nobody`, and so go unwatched.
[[gnu::tls_model("initial-exec")]] inline thread_local Actor actor = Actor::nobody;

/// Changes the actor for a scope. Code that words a report acts as nobody: the C++ library may call
/// the program's own, watched copy of a template, whose accesses are not the kernel's.
class ActingAs {
 public:
  explicit ActingAs(Actor next) : previous_(actor) { actor = next; }
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
  ~ActingAs() { actor = previous_; }

 private:
  Actor previous_;
};

}  // namespace hip_emulator
