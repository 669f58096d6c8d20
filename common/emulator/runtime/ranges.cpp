#include "emulator/runtime/ranges.hpp"

#include <fmt/format.h>

namespace hip_emulator {

bool check_range(std::string_view call, bool writes, const Region& region, Address start,
                 std::size_t bytes) {
  if (region.holds(start, bytes)) {
    return true;
  }
  const char* const verb = writes ? "writes" : "reads";
  Diagnostic fault{.where = here(), .notes = origin_notes(region)};
  if (region.freed) {
    fault.kind = Kind::use_after_free;
    fault.message = fmt::format("{} {} {}, which has been freed", call, verb, region_name(region));
    fault.advice = "Free memory only after its last use.";
  } else {
    fault.kind = Kind::out_of_bounds;
    fault.message = fmt::format("{} {} {} bytes from {} on, but the buffer has {} bytes", call,
                                verb, bytes, element_name(region, start, 0), region.bytes);
    fault.advice =
        "HIP counts sizes in bytes, while MPI and pointer arithmetic count elements. "
        "Compare this size and offset with those of the allocation.";
  }
  complain(fault);
  return false;
}

}  // namespace hip_emulator
