#include "emulator/watch/kernel_faults.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "emulator/runtime/launch.hpp"
#include "emulator/runtime/program.hpp"

namespace hip_emulator {
namespace {

/// Shared memory belongs to one block, so the block's number would say nothing there.
std::string maker(Access access, const Region& region, const ThreadOrder& order) {
  return region.space == Space::shared
             ? thread_name(access.thread())
             : thread_name(access.thread(), order.block_of(access.tick()));
}

const char* verb(Access access) {
  if (access.kind() == AccessKind::atomic_write) {
    return "atomically updates";
  }
  return access.writes() ? "writes" : "reads";
}

const char* lockstep_advice() {
  return program.is_cuda ? "volatile does not make the lanes of a warp run in step, which GPUs "
                           "since Volta do not promise. Pass the values with __shfl_down_sync, or "
                           "put __syncwarp() between each read and the next write."
                         : "volatile does not make the lanes of a warp run in step. Code that "
                           "relies on that works on "
                           "AMD GPUs, and is unsafe on NVIDIA's since Volta. Pass the values with "
                           "__shfl_down, or put "
                           "__syncthreads() between each read and the next write.";
}

constexpr const char* refill_advice =
    "The barrier after the write makes the readers wait, but nothing makes the writer wait for "
    "them "
    "before it writes again. Put another __syncthreads() between this read and the next write.";

bool relies_on_lockstep(Access read, Access write) {
  return read.kind() == AccessKind::atomic_read &&
         read.thread() / warp_size() == write.thread() / warp_size();
}

const char* race_advice(bool same_block, bool both_write, bool with_atomic) {
  if (both_write && !with_atomic) {
    return "Threads run in no fixed order, so either value may remain. Give each element to one "
           "thread, or combine the values with an atomic function.";
  }
  if (same_block) {
    return "Threads of a block run in no fixed order, not even those of one warp. Put "
           "__syncthreads() between writing and reading, and again before the next write. Only if "
           "many threads add to one variable do you need atomicAdd.";
  }
  return "Blocks run in no fixed order, and no barrier joins them. Write to a second array, use "
         "two launches, or use atomicAdd. A block that hands data to another needs "
         "__threadfence() and then an atomic.";
}

/// Returns "tile[...][64]" for `index` 64, if the array's innermost dimensions are `extents`.
std::optional<std::string> spell_index(const Region& region, std::int64_t index,
                                       std::span<const std::size_t> extents) {
  const std::span all(region.extents.begin(), std::ranges::find(region.extents, 0));
  if (extents.empty() || all.size() < extents.size() ||
      !std::ranges::equal(all.last(extents.size()), extents)) {
    return std::nullopt;
  }
  std::string text = region.name;
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    text += axis == all.size() - extents.size() ? fmt::format("[{}]", index) : "[...]";
  }
  return text;
}

}  // namespace

Diagnostic describe_race(const Race& race, const ThreadOrder& order, bool refill) {
  // Which of the two runs first here is an accident, so the error always goes to the read.
  const bool read_came_first = !race.earlier.writes();
  const Access subject = read_came_first ? race.earlier : race.later.access;
  const Access other = read_came_first ? race.later.access : race.earlier;
  const Region& region = *race.later.region;
  const bool same_block = order.block_of(subject.tick()) == order.block_of(other.tick());
  if (refill) {
    return {.kind = Kind::race,
            .where = line_of(subject),
            .message =
                fmt::format("{} reads {}, which {} may already have overwritten in its next step",
                            maker(subject, region, order),
                            element_name(region, race.later.address, race.later.bytes),
                            maker(other, region, order)),
            .notes = {{line_of(other), "the write is here"}},
            .advice = refill_advice};
  }
  return {.kind = Kind::race,
          .where = line_of(subject),
          .message =
              fmt::format("{} {} {}, which {} {} {}", maker(subject, region, order), verb(subject),
                          element_name(region, race.later.address, race.later.bytes),
                          maker(other, region, order), verb(other),
                          same_block ? "with no barrier between" : "in the same launch"),
          .notes = {{line_of(other),
                     subject.writes() ? "the other write is here" : "the write is here"}},
          .advice = same_block && relies_on_lockstep(subject, other)
                        ? lockstep_advice()
                        : race_advice(same_block, subject.writes(),
                                      subject.is_atomic() || other.is_atomic())};
}

Diagnostic describe_undefined_read(const Touch& read, const ThreadOrder& order) {
  const Region& region = *read.region;
  const bool shared = region.space == Space::shared;
  return {
      .kind = Kind::uninitialized_read,
      .where = line_of(read.access),
      .message = fmt::format("{} {} {}, which {}",
                             thread_name(read.access.thread(), order.block_of(read.access.tick())),
                             verb(read.access), element_name(region, read.address, read.bytes),
                             shared ? "no thread wrote" : "nothing wrote"),
      .notes = origin_notes(region),
      .advice = shared ? "Shared memory starts out undefined in every block. Make sure that some "
                         "thread writes this element first, also in a partial tile or warp."
                       : "hipMalloc does not clear memory. Fill it with a copy, a memset or a "
                         "kernel first, and check that the fill covers all of it, in bytes."};
}

Diagnostic describe_bad_index(const std::string& who, std::int64_t index,
                              std::span<const std::size_t> extents, bool in_kernel) {
  // The compiler gives the array's type only, so every variable of that shape is a suspect.
  std::vector<std::string> suspects;
  for (const auto& [key, region] : the<AddressMap>().all()) {
    const bool in_use =
        region.last_launch == 0 || region.last_launch == the<RunningLaunch>().number;
    if (const auto text = spell_index(region, index, extents); text && in_kernel && in_use) {
      suspects.push_back(*text);
    }
  }
  std::ranges::sort(suspects);
  const std::string element = suspects.empty() ? fmt::format("element {} of an array", index)
                                               : fmt::format("{}", fmt::join(suspects, " or "));
  const bool size_is_known = !extents.empty() && extents.front() > 0;
  return {
      .kind = Kind::out_of_bounds,
      .message = fmt::format("{} uses {}, but that index {}", who, element,
                             size_is_known ? fmt::format("runs from 0 to {}", extents.front() - 1)
                                           : "lies outside it"),
      .advice =
          "Each index must stay inside its own dimension; beyond it lies the next row or "
          "another variable. Compare the array's size with the block's, and with its halo."};
}

}  // namespace hip_emulator
