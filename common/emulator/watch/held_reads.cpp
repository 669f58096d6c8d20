#include "emulator/watch/held_reads.hpp"

#include <algorithm>
#include <utility>

namespace hip_emulator {

bool HeldReads::Held::has_results_in(Region& region) const {
  return std::ranges::any_of(region.shadow.all(), [&](const Cell& cell) {
    return cell.write.tick() >= first && cell.write.tick() <= last;
  });
}

void HeldReads::hold(const Diagnostic& fault, Tick first, Tick last,
                     std::span<Region* const> touched) {
  Held held{fault, first, last};
  for (Region* region : touched) {
    if (region->space != Space::shared && held.has_results_in(*region)) {
      held.results.push_back(region);
    }
  }
  const auto is_private = [](const Region* region) { return region->space == Space::device; };
  if (!held.results.empty() && std::ranges::all_of(held.results, is_private)) {
    held_.push_back(std::move(held));
  } else {
    complain(fault);
  }
}

void HeldReads::settle(Region& region) {
  for (Held& held : held_) {
    if (std::erase(held.results, &region) == 0) {
      continue;
    }
    if (held.has_results_in(region)) {
      held.results.clear();
      complain(held.fault);
    } else if (held.results.empty()) {
      held.fault.severity = diagnostics::Severity::warning;
      held.fault.advice =
          "All that this launch wrote was overwritten before anything used it, as after a warm-up. "
          "So the read has done no harm.";
      complain(held.fault);
    }
  }
  std::erase_if(held_, [](const Held& held) { return held.results.empty(); });
}

void HeldReads::settle_all() {
  while (!held_.empty()) {
    settle(*held_.front().results.front());
  }
}

}  // namespace hip_emulator
