/// @file
/// Tells a warm-up launch on unwritten device memory from a read whose result counts.
///
/// Many correct programs launch a kernel once before they upload its input, and overwrite all that
/// it has made. So in a whole program, such a read is held back until its fate is known.
#pragma once

#include <span>
#include <vector>

#include "emulator/runtime/regions.hpp"

namespace hip_emulator {

class HeldReads {
 public:
  /// Takes the `fault` of the launch that has just run from `first` to `last` and has `touched`
  /// these regions. It is reported at once unless all results lie in device memory.
  void hold(const Diagnostic& fault, Tick first, Tick last, std::span<Region* const> touched);

  /// Says that what `region` holds is about to be read, or is its final content. A read whose
  /// results are still there is an error. One whose results are all gone is a warning.
  void settle(Region& region);

  /// Does that for all regions, at the end of the program.
  void settle_all();

 private:
  /// A read of unwritten memory, and the regions that may still hold what its launch made of it.
  struct Held {
    Diagnostic fault;
    Tick first;
    Tick last;
    std::vector<Region*> results;

    bool has_results_in(Region& region) const;
  };

  std::vector<Held> held_;
};

}  // namespace hip_emulator
