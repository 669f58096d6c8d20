/// @file
/// Streams, events and the host, with the vector clocks that say what is ordered after what.
///
/// Work runs as soon as it is issued, which is always one legal order. The clocks hold the order
/// that HIP promises, and a program may rely on that one only.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "emulator/runtime/history.hpp"

namespace hip_emulator {

/// The last step of each lane that is known to have finished. Every stream has a lane.
class Clock {
 public:
  Step operator[](std::size_t lane) const { return lane < steps_.size() ? steps_[lane] : 0; }
  void set(std::size_t lane, Step step);
  void join(const Clock& other);

  /// Logical time, which only work advances.
  std::uint64_t picoseconds = 0;

 private:
  std::vector<Step> steps_;
};

/// A step of a stream, and all that has finished once it has.
struct Point {
  std::size_t lane = 0;
  Step step = 0;
  Clock clock;
  bool polled = false;
};

/// A queue of work, known by its last step.
struct Stream {
  hipStream_t handle = nullptr;
  unsigned flags = hipStreamDefault;
  int priority = 0;
  bool destroyed = false;
  Point tail;
};

/// The step at which an event was last recorded.
struct Event {
  unsigned flags = hipEventDefault;
  std::optional<Point> recorded;
};

/// Returns "the null stream" or "stream 2". Streams count from 1 in the order of creation.
std::string stream_name(hipStream_t handle);

/// Owns the streams and events, and keeps their clocks.
class Timeline {
 public:
  /// The lane of blocking uploads from pageable memory. CUDA lets the host go on before they land.
  static constexpr std::size_t staged_lane = 0;

  Timeline();

  hipStream_t create_stream(unsigned flags, int priority);
  hipEvent_t create_event(unsigned flags);
  void destroy_event(hipEvent_t handle) { events_.erase(handle); }

  /// These return null for a handle that was destroyed or never created.
  Stream* find(hipStream_t handle);
  Event* find(hipEvent_t handle);

  /// Puts a step at the tail of `stream`, after `event` if there is one.
  void enqueue(Stream& stream, const Call& call, std::uint64_t picoseconds = 0,
               const Point* event = nullptr);

  /// Makes the host wait for a point, or for nothing on the device. Returns the wait's own step.
  Step wait_for(const Point* point, const Call& call, Reason reason = Reason::host_wait);
  void wait_for_stream(Stream& stream, const Call& call);
  void wait_for_device(const Call& call);

  /// Says whether the host has waited for `point`, or for all that a wait for `stream` covers.
  bool has_finished(const Point& point) const { return host_[point.lane] >= point.step; }
  bool has_finished(const Stream& stream) const;

  const Clock& host() const { return host_; }

 private:
  void join_host(const Point& point, Reason reason);

  std::deque<Stream> streams_;
  std::map<hipEvent_t, Event> events_;
  std::uintptr_t streams_created_ = 0;
  std::uintptr_t events_created_ = 0;
  Clock host_;
  Step last_host_step_ = 0;
  Step last_step_ = 0;
};

}  // namespace hip_emulator
