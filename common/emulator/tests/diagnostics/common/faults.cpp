// Stands for a learner's file: a module with debug information, in a folder that shares its name
// with the course's common/. The tests find each line by its "at:" comment.
#undef NDEBUG
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "emulator/diagnostics/diagnostics.hpp"

using stencil::diagnostics::CallStack;
using stencil::diagnostics::capture_stack;

namespace {

// Volatile, so that the compiler can neither see the faults coming nor remove them.
volatile int zero = 0;
int* volatile null = nullptr;
void* volatile kept = nullptr;

[[gnu::always_inline]] inline CallStack inlined_capture() {
  return capture_stack();  // at: inlined
}

// Arm ignores the top byte of an address; on x86 such an address is a case of its own.
#ifdef __aarch64__
constexpr long wild_index = 1L << 44;
#else
constexpr long wild_index = 1L << 60;
#endif

}  // namespace

extern "C" {

void inlined(CallStack* stack) {
  *stack = inlined_capture();
}

void through_system_header(CallStack* stack) {
  std::generate_n(stack, 1, capture_stack);  // at: through_system_header
}

void null_pointer() {
  *null = 1;  // at: null_pointer
}

void wild_pointer() {
  null[wild_index] = 1;  // at: wild_pointer
}

void huge_array() {
  char grid[1 << 30];
  zero = read(-1, grid, 1);  // at: huge_array
}

void divide() {
  zero = 7 / zero;  // at: divide
}

void trap() {
  __builtin_trap();  // at: trap
}

void failed_assert() {
  assert(zero == 1);  // at: failed_assert
}

void uncaught() {
  zero = std::vector<int>(3).at(zero + 3);  // at: uncaught
}

void damaged_heap() {
  kept = std::malloc(5000);
  std::free(kept), std::free(kept);  // at: damaged_heap
}

void endless_malloc() {
  ualarm(20'000, 0);
  // clang-format off
  while (true) { kept = std::malloc(5000); std::free(kept); }  // at: endless_malloc
  // clang-format on
}

// clang-format off
void recursion() { if (zero == 0) { recursion(); } zero = 1; }  // at: recursion
// clang-format on
}
