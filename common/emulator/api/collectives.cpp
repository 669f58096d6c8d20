// What barriers, shuffles, votes and atomics do in a running kernel.
#include <fmt/format.h>
#include <hip/detail/atomics.h>

#include <bit>
#include <cstring>
#include <utility>

#include "emulator/runtime/launch.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "emulator/watch/kernels.hpp"

namespace hip_emulator {
namespace {

/// After this many atomics in a row that change nothing, a thread may be waiting for another.
constexpr int patience = 64;

Scheduler& scheduler = the<Scheduler>();
Counters& counters = the<RunningLaunch>().operation.counters;

[[noreturn, gnu::noinline]] void reject_host_call() {
  give_up({.kind = Kind::wrong_memory_space,
           .where = here(),
           .message = "the host calls a function that exists only on the device",
           .advice = "Barriers, shuffles, votes and atomics belong in a kernel."});
}

void require_kernel() {
  if (!scheduler.running()) {
    reject_host_call();
  }
}

/// Returns the lane that `lane` reads. One beyond its group of `width` lanes reads itself.
int source_lane(int lane, Shuffle kind, unsigned operand, int width) {
  const int group = lane & -width;
  const unsigned place = lane - group;
  switch (kind) {
    case Shuffle::index:
      return group + (operand & (width - 1));
    case Shuffle::up:
      return operand <= place ? lane - operand : lane;
    case Shuffle::down:
      return operand < width - place ? lane + operand : lane;
    case Shuffle::butterfly:
      break;
  }
  return (lane ^ operand) < static_cast<unsigned>(group + width) ? lane ^ operand : lane;
}

void warn_of_inactive_lane(int source, const SourceLine& where) {
  const ActingAs unseen(Actor::nobody);
  static std::pair<std::uint64_t, int> last_warning;
  const std::pair warning(the<RunningLaunch>().number, where.line);
  if (watching && std::exchange(last_warning, warning) != warning) {
    warn({.kind = Kind::inactive_lane,
          .where = here(),
          .message = fmt::format("{} shuffles from lane {}, which does not take part",
                                 thread_name(scheduler.thread(), scheduler.block()), source),
          .advice =
              "That lane has returned, is in another branch, or lies beyond the block. The "
              "value is undefined (here NaN, or -1), which is harmless only if it is not used."});
  }
}

}  // namespace

void require_one_block() {
  if (const std::uint64_t blocks = the<RunningLaunch>().operation.blocks; blocks > 1) {
    give_up({.kind = Kind::unsupported,
             .where = here(),
             .message = fmt::format(
                 "a grid of {} blocks waits for itself, and the emulator runs one block at a time",
                 blocks),
             .advice =
                 "Take the number of blocks from hipOccupancyMaxActiveBlocksPerMultiprocessor and "
                 "the number of multiprocessors, as a GPU also requires. Here that gives one."});
  }
}

int barrier(bool vote, const char* file, int line) {
  require_kernel();
  return scheduler.wait_at_barrier(vote, file, line);
}

WarpVotes warp_vote(Lanes mask, bool vote, SourceLine where) {
  require_kernel();
  const Meeting& meeting =
      scheduler.meet_lanes(mask, vote ? 1 : 0, where, __builtin_return_address(0));
  return {meeting.nonzero, meeting.lanes};
}

WarpVotes warp_match(Lanes mask, unsigned long long bits, SourceLine where) {
  require_kernel();
  const Meeting& meeting = scheduler.meet_lanes(mask, bits, where, __builtin_return_address(0));
  Lanes equal = 0;
  for (int lane = 0; lane < max_warp_size; ++lane) {
    equal |= Lanes{meeting.values[lane] == bits} << lane;
  }
  return {equal & meeting.lanes, meeting.lanes};
}

unsigned long long warp_shuffle(Lanes mask, unsigned long long bits, Shuffle kind, int operand,
                                int width, SourceLine where) {
  require_kernel();
  ++counters.shuffles;
  const Meeting& meeting = scheduler.meet_lanes(mask, bits, where, __builtin_return_address(0));
  const int lanes = warp_size();
  const int lane = scheduler.thread() & (lanes - 1);
  const bool width_is_valid = width <= lanes && std::has_single_bit<unsigned>(width);
  const int source = source_lane(lane, kind, operand, width_is_valid ? width : lanes);
  if ((meeting.lanes >> source & 1) == 0) {
    warn_of_inactive_lane(source, where);
    return ~0ULL;
  }
  return meeting.values[source];
}

unsigned long long begin_atomic(const volatile void* address, size_t bytes, Atomic kind) {
  require_kernel();
  ++counters.atomics;
  if (actor == Actor::kernel) {
    watch_atomic(address_of(address), bytes, kind, address_of(__builtin_return_address(0)));
  }
  unsigned long long bits = 0;
  std::memcpy(&bits, const_cast<const void*>(address), bytes);
  return bits;
}

void end_atomic(volatile void* address, size_t bytes, unsigned long long bits) {
  static int unchanged = 0;
  void* const target = const_cast<void*>(address);
  unchanged = std::memcmp(target, &bits, bytes) == 0 ? unchanged + 1 : 0;
  std::memcpy(target, &bits, bytes);
  if (unchanged == patience) {
    unchanged = 0;
    scheduler.yield();
  }
}

void fence(FenceScope scope) {
  if (actor == Actor::kernel) {
    watch_fence(scope);
  }
}

}  // namespace hip_emulator

long long clock64() {
  static long long calls = 0;
  return ++calls * 100;
}
