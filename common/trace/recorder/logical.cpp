/// @file
/// The emulator's recorder. The emulator runs nothing at the same time, but it knows what has to
/// wait for what. Each piece of work starts as soon as that allows, and is drawn until the first
/// thing that waits for it. So work that may overlap does, and a needless wait leaves a gap.
#include <algorithm>
#include <array>

#include "emulator/inspect.hpp"
#include "emulator/mpi_hooks.hpp"
#include "trace/recorder/recorder.hpp"

namespace stencil::trace {
namespace {

using emulator::Operation;

/// The least time that a span takes.
Time length_of(const Span& span) {
  if (span.row != host_row) {
    return logical_step;
  }
  if (span.kind == Kind::wait || span.kind == Kind::iteration) {
    return 0;
  }
  return span.name.starts_with("MPI_I") ? logical_step / 4 : 2 * logical_step;
}

/// Gives times to `spans`, which stand for `operations`.
void schedule(std::vector<Span>& spans, const std::vector<Operation>& operations) {
  std::map<int, std::vector<std::size_t>> rows;
  for (std::size_t n = 0; n < spans.size(); ++n) {
    rows[spans[n].row].push_back(n);
  }
  // In each row, the first that waits for a span: the rest of the row then does too.
  std::vector<std::vector<std::size_t>> waiters(spans.size());
  for (std::size_t n = 0; n < spans.size(); ++n) {
    spans[n].end = spans[n].begin + length_of(spans[n]);
    for (const auto& [row, members] : rows) {
      const auto first = std::ranges::partition_point(members, [&](std::size_t other) {
        return other <= n || !emulator::why_ordered(operations[n], operations[other]);
      });
      if (first != members.end()) {
        waiters[n].push_back(*first);
        spans[*first].begin = std::max(spans[*first].begin, spans[n].end);
      }
    }
  }
  const auto begin_of = [&](std::size_t n) { return spans[n].begin; };
  for (std::size_t n = 0; n < spans.size(); ++n) {
    if (spans[n].row != host_row && !waiters[n].empty()) {
      spans[n].end = begin_of(std::ranges::min(waiters[n], {}, begin_of));
    }
  }
  // So far a wait for the GPU is only the moment at which it is over.
  Time host_is_free = 0;
  for (const std::size_t n : rows[host_row]) {
    spans[n].begin = spans[n].kind == Kind::wait ? host_is_free : spans[n].begin;
    host_is_free = spans[n].end;
  }
}

/// Turns the emulator's operations into spans in logical time.
class LogicalRecorder final : public Recorder {
 public:
  LogicalRecorder() : Recorder(3) {}

  void start() override {}

 private:
  void begin_recording() override { emulator::start_recording(); }
  void end_recording() override { operations_ = emulator::stop_recording(); }
  Time now() const override { return 0; }

  /// Any step of the host takes its place in the emulator's order as a wait for MPI does.
  void note_host_span() override { emulator::record_mpi_wait("the host"); }

  void settle(std::vector<Span>& host_spans) override {
    // In the order of Operation::Kind.
    constexpr std::array kinds{Kind::kernel, Kind::upload, Kind::download, Kind::memory,
                               Kind::memory};
    std::vector<Span> spans;
    auto next_of_host = host_spans.begin();
    operations_.resize(std::min(operations_.size(), most_spans));
    for (const Operation& one : operations_) {
      spans.push_back(one.kind == Operation::Kind::mpi_wait
                          ? *next_of_host++
                          : Span{kinds.at(static_cast<std::size_t>(one.kind)), one.name,
                                 row_of(one.stream), one.bytes, spans.back().iteration});
    }
    schedule(spans, operations_);
    host_spans = std::move(spans);
  }

  std::vector<Operation> operations_;
};

}  // namespace
}  // namespace stencil::trace

stencil::trace::Tracer* stencil_tracer() {
  static stencil::trace::LogicalRecorder recorder;
  return &recorder;
}
