/// @file
/// Counts memory traffic as a GPU would issue it, warp by warp.
#pragma once

#include "emulator/inspect.hpp"
#include "emulator/watch/sites.hpp"

namespace hip_emulator {

/// Lanes run one after another here. So the n-th pass of each lane over one site, between two
/// waits, is taken to be one warp-wide access.
class TrafficCounter {
 public:
  void lanes_start() {
    ++round_;
    used_ = 0;
  }
  void thread_runs() { ++turn_; }

  /// Counts an access to the region that `site` is using.
  void count(Counters& counters, Site& site, unsigned thread, Address address, std::size_t bytes,
             bool writes);

 private:
  /// A slot of the hash table, which is empty unless it is of this round.
  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t round = 0;
    std::uint32_t count = 0;
  };

  unsigned new_sectors(std::uint64_t request, Address address, std::size_t bytes);
  unsigned new_conflicts(std::uint64_t request, unsigned thread, Address address,
                         std::size_t bytes);

  /// Returns how often this pair has been tallied in this round, counting this call.
  unsigned tally(std::uint64_t request, std::uint64_t item);
  Entry& entry_for(std::uint64_t key);
  void grow();

  std::vector<Entry> table_ = std::vector<Entry>(2048);
  std::size_t used_ = 0;
  std::uint32_t round_ = 0;
  std::uint64_t turn_ = 0;
};

}  // namespace hip_emulator
