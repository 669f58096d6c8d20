/// @file
/// What orders the threads of one launch: barriers, warp syncs, and fences followed by atomics.
#pragma once

#include <hip/detail/atomics.h>

#include <unordered_map>
#include <unordered_set>

#include "emulator/runtime/scheduler.hpp"
#include "emulator/watch/pending.hpp"

namespace hip_emulator {

/// Knows which accesses of a launch are ordered by barriers, warp functions and fences.
class ThreadOrder {
 public:
  void launch_starts(unsigned block_threads);
  void block_starts();
  void barrier_opens();
  void lanes_meet(unsigned warp, Lanes lanes);
  void fence(unsigned thread, FenceScope scope);

  /// An atomic that writes passes on what the fences before it cover. Any later atomic on that
  /// address receives all that has been passed on so far.
  void atomic(unsigned thread, Address address, bool writes);

  /// Says whether an access of this launch is ordered before what `thread` does now.
  bool precedes(Access earlier, unsigned thread) const {
    if (earlier.tick() >= block_start_ &&
        precedes_in_block(earlier.tick(), earlier.thread(), thread)) {
      return true;
    }
    return !released_.empty() && was_received(earlier, thread);
  }

  std::uint64_t block_of(Tick tick) const;
  bool has_fenced(unsigned thread) const;

 private:
  /// A warp function, and the lanes that met in it.
  struct LaneSync {
    Tick tick;
    Lanes lanes;
  };

  /// A fence covers its thread's accesses, its block's before the last barrier, and its fellow
  /// lanes' before their last sync.
  struct Fence {
    unsigned thread;
    FenceScope scope;
    Tick tick;
    Tick barrier;
    LaneSync sync;
  };

  /// The ticks before which the accesses of a block have been passed on.
  struct Published {
    Tick by_all = 0;
    std::vector<Tick> by_thread;

    bool covers(Access access) const;
  };

  bool precedes_in_block(Tick tick, unsigned from, unsigned to) const {
    return from == to || tick < barrier_ ||
           (last_sync_ > tick && (from ^ to) < lanes_ && precedes_in_warp(tick, from, to));
  }
  bool precedes_in_warp(Tick tick, unsigned from, unsigned to) const;
  bool was_received(Access earlier, unsigned thread) const;
  void publish(const Fence& fence, Published& published) const;
  Lanes lane_bit(unsigned thread) const { return Lanes{1} << (thread % lanes_); }

  unsigned lanes_ = 0;
  Tick block_start_ = 0;
  Tick barrier_ = 0;
  Tick last_sync_ = 0;
  std::vector<Tick> block_starts_;
  std::vector<std::vector<LaneSync>> syncs_;  ///< Of each warp since the last barrier.

  std::vector<Fence> fences_;  ///< Of this block, and still waiting for an atomic.
  Published in_block_;
  std::unordered_map<std::uint64_t, Published> on_device_;
  std::unordered_set<Address> released_;
  std::vector<Tick> received_;  ///< For each thread, when it last received.
};

}  // namespace hip_emulator
