// What g++ calls when a check of -fsanitize=bounds or -fsanitize=alignment fails. Only the types
// know where a row of an array ends, and how a load has to be aligned.
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "emulator/watch/host_watch.hpp"
#include "emulator/watch/kernel_faults.hpp"
#include "emulator/watch/kernel_watch.hpp"

using namespace hip_emulator;

namespace {

// These four have the layouts that the compiler emits.
struct SourcePlace {
  const char* file;
  unsigned line;
  unsigned column;
};

/// A type, as a failed check describes it.
struct Type {
  std::uint16_t kind;
  std::uint16_t integer_info;  ///< Twice the log2 of the width in bits, plus 1 if signed.

  /// The name follows, as in "'float [4][64]'".
  const char* name() const { return reinterpret_cast<const char*>(this + 1); }
};

/// A check of an index against its array.
struct BoundsCheck {
  SourcePlace place;
  const Type* array;
  const Type* index;
};

/// A check of an address against its type's alignment.
struct AlignmentCheck {
  SourcePlace place;
  const Type* type;
  unsigned char log_alignment;
};

std::vector<std::size_t> extents_of(const Type& array) {
  std::vector<std::size_t> extents;
  for (const char* at = std::strchr(array.name(), '['); at != nullptr;
       at = std::strchr(at + 1, '[')) {
    extents.push_back(std::strtoull(at + 1, nullptr, 10));
  }
  return extents;
}

/// Reads an index as signed whatever its type: `threadIdx.x - 1` is meant to be -1.
std::int64_t index_value(const Type& type, std::uint64_t bits) {
  const int width = 1 << (type.integer_info >> 1);
  const int unused = width < 32 && type.integer_info % 2 == 0 ? 0 : std::max(64 - width, 0);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

}  // namespace

extern "C" void __ubsan_handle_out_of_bounds(const BoundsCheck* check, std::uint64_t bits) {
  const Address caller = address_of(__builtin_return_address(0));
  auto& watch = the<KernelWatch>();
  const bool in_kernel = actor == Actor::kernel;
  if (actor == Actor::nobody ||
      (in_kernel ? watch.has_strayed(caller) : !is_new_host_fault(caller))) {
    return;
  }
  const ActingAs unseen(Actor::nobody);
  Diagnostic fault =
      describe_bad_index(in_kernel ? watch.running_thread() : "the host",
                         index_value(*check->index, bits), extents_of(*check->array), in_kernel);
  if (in_kernel) {
    watch.report_stray(fault, caller, false);
  } else {
    fault.where = here();
    complain(fault);
  }
}

extern "C" void __ubsan_handle_type_mismatch_v1(const AlignmentCheck* check, Address address) {
  const Address caller = address_of(__builtin_return_address(0));
  auto& watch = the<KernelWatch>();
  if (actor != Actor::kernel || watch.has_strayed(caller)) {
    return;
  }
  const ActingAs unseen(Actor::nobody);
  const std::size_t alignment = std::size_t{1} << check->log_alignment;
  const Region* const region = the<AddressMap>().find(address);
  // The CPU's own 16-byte moves would crash on the address, so that ends the run.
  watch.report_stray(
      {.kind = Kind::misaligned_access,
       .message = fmt::format(
           "{} accesses {} through a type that needs {}-byte alignment, and is {} bytes off",
           watch.running_thread(), region != nullptr ? element_name(*region, address, 0) : "memory",
           alignment, address % alignment),
       .advice = "A float4 or double2 must start at a multiple of 16 bytes. Pad each row to such a "
                 "multiple, start at an aligned element, and treat the rest one by one."},
      caller, alignment >= 16);
}
