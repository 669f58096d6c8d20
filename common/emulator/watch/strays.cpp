#include "emulator/watch/strays.hpp"

#include <fmt/format.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace hip_emulator {
namespace {

/// No process has memory this low, so such an address is a null pointer plus an index.
constexpr Address lowest_address = 1 << 22;

/// A part of the executable or a library in memory.
struct Segment {
  Address start = 0;
  std::size_t bytes = 0;

  bool holds(Address address) const { return address - start < bytes; }
};

Segment read_only_segment(Address address) {
  Segment found{address, 0};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        auto& result = *static_cast<Segment*>(data);
        for (const auto& part : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const Segment segment{module->dlpi_addr + part.p_vaddr, part.p_memsz};
          const bool read_only =
              part.p_type == PT_GNU_RELRO || (part.p_type == PT_LOAD && (part.p_flags & PF_W) == 0);
          if (read_only && segment.holds(result.start)) {
            result = segment;
            return 1;
          }
        }
        return 0;
      },
      &found);
  return found;
}

const char* bounds_advice(const Stray& stray, const Region& region) {
  const Address distance = stray.address - region.start + region.margin;
  if (stray.bytes > 0 && distance - (stray.bytes << 32) < region.margin) {
    return "This index went below zero as an unsigned number, as threadIdx.x - 1 does in thread 0. "
           "Guard the first cell.";
  }
  if (region.sized_at_launch) {
    return "An extern __shared__ array has as many bytes, not elements, as the third launch "
           "parameter says. Check that size and this index.";
  }
  return "Check the index at the first and the last cell, and the size of the allocation, which is "
         "in bytes. A grid that is rounded up has threads beyond the data, and they need a guard.";
}

}  // namespace

Diagnostic missed_region(const Stray& stray, const Region& region) {
  const std::string deed = stray.subject() + element_name(region, stray.address, stray.bytes);
  if (region.freed) {
    return {.kind = Kind::use_after_free,
            .message = deed + ", which has been freed",
            .notes = origin_notes(region),
            .advice =
                "Free memory only after its last use. An owner such as DeviceBuffer frees it "
                "at the end of its scope."};
  }
  const bool straddles = stray.address - region.start < region.bytes;
  return {.kind = Kind::out_of_bounds,
          .message = fmt::format("{}{}, but {} has {}", deed,
                                 straddles ? fmt::format(" as {} bytes", stray.bytes) : "",
                                 region.name.empty() ? "it" : region.name,
                                 region_size(region, stray.bytes)),
          .notes = origin_notes(region),
          .advice = bounds_advice(stray, region)};
}

Diagnostic missed_device_memory(const Stray& stray) {
  if (is_mapped(stray.address)) {
    return {.kind = Kind::wrong_memory_space,
            .message = stray.subject() + "pageable host memory",
            .advice =
                "A kernel cannot follow a pointer to a std::vector, a host array or a host "
                "variable. Copy the data to memory from hipMalloc, and capture by value."};
  }
  if (stray.address < lowest_address) {
    return {.kind = Kind::out_of_bounds,
            .message = stray.subject() + "through a null pointer",
            .advice = "Allocate the memory before the launch, and check that the call succeeds."};
  }
  return {.kind = Kind::out_of_bounds,
          .message = stray.subject() + "far outside every allocation",
          .advice =
              "Check that the pointer was set, and that the index neither overflows nor "
              "goes below zero as an unsigned number."};
}

bool is_mapped(Address address) {
  unsigned char resident = 0;
  return mincore(reinterpret_cast<void*>(address - address % getpagesize()), 1, &resident) == 0;
}

bool is_constant(Address address) {
  static Segment last;
  if (!last.holds(address)) {
    last = read_only_segment(address);
  }
  return last.holds(address);
}

}  // namespace hip_emulator
