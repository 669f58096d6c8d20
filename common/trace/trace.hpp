/// @file
/// What the host and the streams of each rank did, and when.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stencil::trace {

/// Nanoseconds since the ranks started together.
using Time = std::int64_t;

/// One step of logical time. Viewers show it as a microsecond.
inline constexpr Time logical_step = 1000;

/// What the host or the GPU does during a span.
enum class Kind {
  kernel,
  download,    ///< A copy to the host.
  upload,      ///< A copy to the GPU.
  memory,      ///< Any other copy, or a memset.
  queue,       ///< The host puts work on a stream.
  wait,        ///< The host waits for the GPU.
  message,     ///< The host is in an MPI call that sends, receives or waits.
  collective,  ///< The host is in a collective MPI call.
  iteration,   ///< Encloses the host's spans of one iteration.
};

/// The rows of a rank. Streams follow these two, in the order of their first use.
inline constexpr int host_row = 0;
inline constexpr int null_stream_row = 1;

/// Something that took time. Those of a row do not overlap, but for the enclosing iteration.
struct Span {
  Kind kind = Kind::kernel;
  std::string name;
  int row = host_row;
  std::uint64_t bytes = 0;  ///< Of a copy or a memset.
  int iteration = 0;        ///< The one in which the host issued it.
  Time begin = 0;
  Time end = 0;
  int rank = 0;
};

/// The recorded iterations of one run, on all ranks.
struct Trace {
  std::string title;  ///< The program and its arguments.
  std::string device;
  bool measured = false;  ///< Or else the times are logical, and only their order has a meaning.
  int ranks = 1;
  std::vector<Span> spans;
};

/// "host", "null stream", "stream 1" and so on.
std::string row_name(int row);

/// Returns `trace` in the Chrome trace format, one event on a line.
std::string to_json(const Trace& trace);

/// Reads what to_json() wrote. @throws std::runtime_error if it is something else.
Trace from_json(const std::string& text);

/// Draws one iteration of one rank in at most 100 columns; by default the one of median length.
/// @throws std::runtime_error if the trace does not hold it.
std::string to_text(const Trace& trace, int rank = 0, std::optional<int> iteration = {});

}  // namespace stencil::trace
