#include "emulator/runtime/timeline.hpp"

#include <algorithm>

namespace hip_emulator {
namespace {

/// Handles are numbers that are never used twice, so a stale one is always noticed.
constexpr std::uintptr_t handle_base = 0x1000;

using StreamNames = std::map<const void*, std::string>;

/// The null stream and the blocking streams wait for each other.
bool waits_implicitly(const Stream& stream, const Stream& other) {
  return (stream.handle == nullptr) != (other.handle == nullptr) &&
         ((stream.flags | other.flags) & hipStreamNonBlocking) == 0;
}

/// Says whether a wait for `stream` is also one for `other`.
bool covers(const Stream& stream, const Stream& other) {
  return &stream == &other || (stream.handle == nullptr && waits_implicitly(stream, other));
}

}  // namespace

void Clock::set(std::size_t lane, Step step) {
  steps_.resize(std::max(steps_.size(), lane + 1));
  steps_[lane] = step;
}

void Clock::join(const Clock& other) {
  for (std::size_t lane = 0; lane < other.steps_.size(); ++lane) {
    set(lane, std::max((*this)[lane], other[lane]));
  }
  picoseconds = std::max(picoseconds, other.picoseconds);
}

void name_stream(const void* stream, const std::string& name) {
  the<StreamNames>()[stream] = name;
}

std::string stream_name(hipStream_t handle) {
  if (the<StreamNames>().contains(handle)) {
    return the<StreamNames>()[handle];
  }
  if (handle == nullptr || handle == hipStreamPerThread) {
    return handle == nullptr ? "the null stream" : "the per-thread stream";
  }
  return "stream " + std::to_string(reinterpret_cast<std::uintptr_t>(handle) - handle_base);
}

Timeline::Timeline()
    : streams_{{.handle = nullptr, .tail = {.lane = staged_lane + 1}},
               {.handle = hipStreamPerThread, .tail = {.lane = staged_lane + 2}}} {}

hipStream_t Timeline::create_stream(unsigned flags, int priority) {
  // Taking over the lane of a stream that has ended keeps the clocks short in a long run.
  auto slot = std::ranges::find_if(
      streams_, [&](const Stream& old) { return old.destroyed && has_finished(old.tail); });
  if (slot == streams_.end()) {
    slot = streams_.insert(slot, {.tail = {.lane = streams_.back().tail.lane + 1}});
  }
  *slot = {.handle = reinterpret_cast<hipStream_t>(handle_base + ++streams_created_),
           .flags = flags,
           .priority = priority,
           .tail = {.lane = slot->tail.lane}};
  return slot->handle;
}

hipEvent_t Timeline::create_event(unsigned flags) {
  auto* const handle = reinterpret_cast<hipEvent_t>(handle_base + ++events_created_);
  events_[handle] = {.flags = flags};
  return handle;
}

Stream* Timeline::find(hipStream_t handle) {
  handle = handle == hipStreamLegacy ? nullptr : handle;
  const auto found = std::ranges::find(streams_, handle, &Stream::handle);
  return found == streams_.end() || found->destroyed ? nullptr : &*found;
}

Event* Timeline::find(hipEvent_t handle) {
  const auto found = events_.find(handle);
  return found == events_.end() ? nullptr : &found->second;
}

void Timeline::enqueue(Stream& stream, const Call& call, std::uint64_t picoseconds,
                       const Point* event) {
  auto& history = the<History>();
  Point& tail = stream.tail;
  const auto follow = [&](const Point& earlier, Reason reason) {
    tail.clock.join(earlier.clock);
    history.link(earlier.step, reason);
  };
  history.add(++last_step_, call, tail.lane);
  history.link(tail.step, Reason::same_stream);
  history.link(last_host_step_, Reason::issued_later);
  tail.clock.join(host_);
  if (event != nullptr) {
    follow(*event, Reason::event);
  }
  for (const Stream& other : streams_) {
    if (waits_implicitly(stream, other)) {
      follow(other.tail, Reason::null_stream);
    }
  }
  tail.step = last_step_;
  tail.polled = false;
  tail.clock.set(tail.lane, tail.step);
  tail.clock.picoseconds += picoseconds;
}

Step Timeline::wait_for(const Point* point, const Call& call, Reason reason) {
  the<History>().add(++last_step_, call, staged_lane);
  the<History>().link(last_host_step_, Reason::issued_later);
  if (point != nullptr) {
    join_host(*point, reason);
  }
  return last_host_step_ = last_step_;
}

void Timeline::wait_for_stream(Stream& stream, const Call& call) {
  wait_for(nullptr, call);
  for (const Stream& other : streams_) {
    if (covers(stream, other)) {
      join_host(other.tail, Reason::host_wait);
    }
  }
}

void Timeline::wait_for_device(const Call& call) {
  wait_for(nullptr, call);
  for (const Stream& stream : streams_) {
    join_host(stream.tail, Reason::host_wait);
  }
}

bool Timeline::has_finished(const Stream& stream) const {
  return std::ranges::all_of(streams_, [&](const Stream& other) {
    return !covers(stream, other) || has_finished(other.tail);
  });
}

void Timeline::join_host(const Point& point, Reason reason) {
  host_.join(point.clock);
  the<History>().link(point.step, reason);
}

void start_recording() {
  the<History>().start();
}

std::vector<Operation> stop_recording() {
  return the<History>().stop();
}

std::optional<diagnostics::Note> why_ordered(const Operation& a, const Operation& b) {
  return the<History>().why_ordered(a.id < b.id ? a : b, std::max(a.id, b.id));
}

bool host_has_waited_for(const Operation& operation) {
  return operation.kind == Operation::Kind::mpi_wait ||
         the<Timeline>().has_finished(Point{the<History>().lane_of(operation.id), operation.id});
}

}  // namespace hip_emulator
