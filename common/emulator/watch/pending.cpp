#include "emulator/watch/pending.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/runtime/program.hpp"
#include "emulator/watch/sites.hpp"

namespace hip_emulator {
namespace {

/// Returns the first line of `stack` that is further out than `file`: the caller of a helper.
diagnostics::Location caller_outside(const CallStack& stack, const std::string& file) {
  bool reached = false;
  for (const Address frame : stack) {
    diagnostics::Location line = diagnostics::locate({frame});
    if (reached && !line.file.empty() && line.file != file) {
      return line;
    }
    reached = reached || line.file == file;
  }
  return {};
}

/// Returns the places of a party: its call, that call's caller, and the access inside a kernel.
std::vector<diagnostics::Note> places_of(const Party& party) {
  const diagnostics::Location call = diagnostics::locate(party.stack);
  std::vector<diagnostics::Note> places{
      {call, party.name + " is issued here"},
      {caller_outside(party.stack, call.file), "that is called from here"},
      {party.access_line, party.writes ? "its write is here" : "its read is here"}};
  std::erase_if(places, [](const diagnostics::Note& note) { return note.where.file.empty(); });
  return places;
}

const char* advice_for(const Party& party, const Work& work) {
  if (work.lane == Timeline::staged_lane) {
    return program.is_cuda ? "An upload from pageable memory may still be under way when the call "
                             "returns. Follow it with hipStreamSynchronize on its stream."
                           : "On AMD this copy has landed when it returns, but on NVIDIA an upload "
                             "from pageable "
                             "memory may still be under way. Follow it with hipStreamSynchronize "
                             "on its stream.";
  }
  switch (party.role) {
    case Party::Role::host:
      return "Launches and asynchronous copies return before they have run. Wait for the work "
             "first, with hipStreamSynchronize, hipEventSynchronize or hipDeviceSynchronize.";
    case Party::Role::mpi:
      return "MPI knows nothing of streams. Wait for the work first, with hipStreamSynchronize or "
             "hipEventSynchronize.";
    case Party::Role::stream:
      break;
  }
  return "Streams run in no fixed order, and not even the null stream waits for a non-blocking "
         "one. "
         "Use one stream for both, or call hipEventRecord after the first and hipStreamWaitEvent "
         "before the second.";
}

}  // namespace

Work& PendingWork::add(std::string name, const CallStack& issued_at, const Stream& stream,
                       std::size_t lane) {
  for (std::deque<Work>& works : lanes_) {
    while (!works.empty() && works.front().step <= the<Timeline>().host()[works.front().lane]) {
      works.pop_front();
    }
  }
  lanes_.resize(std::max(lanes_.size(), lane + 1));
  ++current_tick;
  return lanes_[lane].emplace_back(Work{std::move(name), issued_at, stream.handle, lane,
                                        stream.tail.step, current_tick, current_tick});
}

Tick PendingWork::horizon(const Clock& clock) const {
  Tick horizon = current_tick + 1;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    const std::deque<Work>& works = lanes_[lane];
    if (!works.empty() && works.back().step > clock[lane]) {
      horizon =
          std::min(horizon, std::ranges::upper_bound(works, clock[lane], {}, &Work::step)->first);
    }
  }
  return horizon;
}

const Work* PendingWork::unordered(Tick tick, const Clock& clock) const {
  for (const std::deque<Work>& works : lanes_) {
    if (works.empty() || works.back().last < tick ||
        works.back().step <= clock[works.back().lane]) {
      continue;
    }
    const Work& work = *std::ranges::lower_bound(works, tick, {}, &Work::last);
    if (work.first <= tick && work.step > clock[work.lane]) {
      return &work;
    }
  }
  return nullptr;
}

Party party_of(const Work& work, Access access) {
  return {Party::Role::stream, work.name + " on " + stream_name(work.stream), access.writes(),
          work.issued_at, line_of(access)};
}

void report_between(Diagnostic fault, const Party& later, const Party& earlier) {
  fault.notes = places_of(later);
  std::ranges::copy(places_of(earlier), std::back_inserter(fault.notes));
  if (!fault.notes.empty()) {
    fault.where = fault.notes.front().where;
    fault.notes.erase(fault.notes.begin());
  }
  complain(fault);
}

void report_missing_sync(const Party& party, const std::string& element, const Work& work,
                         Access earlier) {
  const bool staged = work.lane == Timeline::staged_lane;
  if (staged && diagnostics::locate(work.issued_at).file.empty()) {
    return;  // A checker's upload is nothing that the code under test could mend.
  }
  const Party other = party_of(work, earlier);
  report_between({.kind = staged ? Kind::pageable_upload : Kind::missing_sync,
                  .message = fmt::format("{} {} {} while {} may still be {} it", party.name,
                                         party.writes ? "writes" : "reads", element, other.name,
                                         other.writes ? "writing" : "reading"),
                  .advice = advice_for(party, work)},
                 party, other);
}

std::optional<Unordered> find_unordered(Region& region, Address start, std::size_t bytes,
                                        bool writes, const Clock& clock) {
  const auto& pending = the<PendingWork>();
  const Tick horizon = pending.horizon(clock);
  if (region.shadow.empty() || horizon > current_tick) {
    return std::nullopt;
  }
  std::optional<Unordered> staged;  // Only a warning, so an error further on counts for more.
  for (const Cell& cell : region.shadow.covering(start - region.start, bytes)) {
    for (const Access earlier : {cell.write, cell.since[0], cell.since[1]}) {
      const bool may_collide = earlier.tick() >= horizon && (writes || earlier.writes());
      if (const Work* const work =
              may_collide ? pending.unordered(earlier.tick(), clock) : nullptr) {
        const Unordered found{work, earlier,
                              std::max(start, region.start + region.shadow.offset_of(cell))};
        if (work->lane != Timeline::staged_lane) {
          return found;
        }
        staged = staged.value_or(found);
      }
    }
  }
  return staged;
}

}  // namespace hip_emulator
