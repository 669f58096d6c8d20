/// @file
/// The Chrome trace format: a rank is a process, a row is a thread, and times are microseconds.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <stdexcept>

#include "support/json.hpp"
#include "trace/trace.hpp"

namespace stencil::trace {
namespace {

using Json = nlohmann::json;

constexpr int version = 1;

/// In the order of Kind.
constexpr std::array<std::string_view, 9> categories{"kernel",  "download",   "upload",
                                                     "memory",  "queue",      "wait",
                                                     "message", "collective", "iteration"};

// Viewers take process and thread 0 for the system's idle task, and a thread for one process's.
constexpr int rows_per_rank = 10000;

Json event(const char* phase, const std::string& name, int rank, int row, const Json& arguments) {
  return {{"ph", phase},
          {"name", name},
          {"pid", rank + 1},
          {"tid", (rank + 1) * rows_per_rank + row},
          {"args", arguments}};
}

Json complete_event(const Span& span) {
  Json json = event("X", span.name, span.rank, span.row, {{"iteration", span.iteration}});
  json["cat"] = categories.at(static_cast<std::size_t>(span.kind));
  json["ts"] = static_cast<double>(span.begin) / 1e3;
  json["dur"] = static_cast<double>(span.end - span.begin) / 1e3;
  if (span.bytes > 0) {
    json["args"]["bytes"] = span.bytes;
  }
  return json;
}

Time time_in(const Json& json, const char* key) {
  const double microseconds = json.at(key);
  if (std::abs(microseconds) > 1e12) {
    throw std::runtime_error("a time is out of range");
  }
  return std::llround(microseconds * 1e3);
}

Span read_span(const Json& json) {
  const auto* const category = std::ranges::find(categories, json.at("cat").get<std::string>());
  if (category == categories.end()) {
    throw std::runtime_error("an event has the unknown category " + json.at("cat").dump());
  }
  return {.kind = static_cast<Kind>(category - categories.begin()),
          .name = json.at("name"),
          .row = json.at("tid").get<int>() % rows_per_rank,
          .bytes = json.at("args").value("bytes", std::uint64_t{0}),
          .iteration = json.at("args").at("iteration"),
          .begin = time_in(json, "ts"),
          .end = time_in(json, "ts") + time_in(json, "dur"),
          .rank = json.at("pid").get<int>() - 1};
}

}  // namespace

std::string row_name(int row) {
  return row == host_row          ? "host"
         : row == null_stream_row ? "null stream"
                                  : "stream " + std::to_string(row - null_stream_row);
}

std::string to_json(const Trace& trace) {
  std::string events;
  const auto add = [&](const Json& json) {
    events += (events.empty() ? "\n" : ",\n") + dump(json, JsonStyle::compact);
  };
  std::set<std::pair<int, int>> rows;
  for (const Span& span : trace.spans) {
    rows.emplace(span.rank, span.row);
  }
  const std::string label = trace.measured ? "" : " (emulator: logical order, not time)";
  for (const auto& [rank, row] : rows) {
    if (row == host_row) {
      add(event("M", "process_name", rank, row,
                {{"name", "rank " + std::to_string(rank) + label}}));
    }
    add(event("M", "thread_name", rank, row, {{"name", row_name(row)}}));
    add(event("M", "thread_sort_index", rank, row, {{"sort_index", row}}));
  }
  for (const Span& span : trace.spans) {
    add(complete_event(span));
  }
  const Json about{{"version", version},
                   {"title", trace.title},
                   {"device", trace.device},
                   {"clock", trace.measured ? "measured" : "logical"},
                   {"ranks", trace.ranks}};
  return "{\"otherData\":" + dump(about, JsonStyle::compact) +
         ",\n\"displayTimeUnit\":\"ns\",\n\"traceEvents\":[" + events + "\n]}\n";
}

Trace from_json(const std::string& text) try {
  const Json json = Json::parse(text);
  const Json& about = json.at("otherData");
  if (about.at("version") != version) {
    throw std::runtime_error("its version is " + about.at("version").dump() + ", not " +
                             std::to_string(version));
  }
  Trace trace{about.at("title"), about.at("device"), about.at("clock") == "measured",
              about.at("ranks")};
  for (const Json& one : json.at("traceEvents")) {
    if (one.at("ph") == "X") {
      trace.spans.push_back(read_span(one));
    }
  }
  return trace;
} catch (const std::exception& error) {
  throw std::runtime_error(std::string("it is no trace that --trace wrote: ") + error.what());
}

}  // namespace stencil::trace
