/// @file
/// One iteration of a trace, drawn in characters.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "trace/trace.hpp"

namespace stencil::trace {
namespace {

constexpr std::size_t page_width = 100;
constexpr int columns = 86;
constexpr char idle = '.';

using Spans = std::vector<Span>;

/// The time that one iteration takes up.
struct Window {
  int iteration = 0;
  Time begin = 0;
  Time end = 0;

  Time length() const { return end - begin; }
};

/// The host may be far ahead of the GPU, so an iteration lasts until its work is done, and starts
/// no sooner than the work of the one before is.
std::vector<Window> windows_of(const Spans& spans) {
  std::map<int, Window> by_number;
  for (const Span& span : spans) {
    Window& window =
        by_number.try_emplace(span.iteration, Window{0, span.begin, span.end}).first->second;
    window = {span.iteration, std::min(window.begin, span.begin), std::max(window.end, span.end)};
  }
  std::vector<Window> windows;
  for (auto [number, window] : by_number) {
    window.begin = windows.empty() ? window.begin : std::max(window.begin, windows.back().end);
    window.end = std::max(window.end, window.begin + 1);
    windows.push_back(window);
  }
  return windows;
}

Window choose(std::vector<Window> windows, std::optional<int> iteration) {
  if (!iteration) {
    std::ranges::stable_sort(windows, {}, &Window::length);
    return windows[windows.size() / 2];
  }
  const auto found = std::ranges::find(windows, *iteration, &Window::iteration);
  if (found == windows.end()) {
    throw std::runtime_error(fmt::format("the trace holds iterations {} to {}, not {}",
                                         windows.front().iteration, windows.back().iteration,
                                         *iteration));
  }
  return *found;
}

/// The parts of `spans` that lie in `window`.
Spans cut_to(const Window& window, const Spans& spans) {
  Spans inside;
  for (Span span : spans) {
    span.begin = std::max(span.begin, window.begin);
    span.end = std::min(span.end, window.end);
    if (span.kind != Kind::iteration && span.begin < span.end) {
      inside.push_back(span);
    }
  }
  std::ranges::stable_sort(inside, {}, &Span::begin);
  return inside;
}

/// The time in which at least one of the spans that `counts` is under way. They are sorted.
template <class Counts>
Time time_covered(const Spans& spans, Counts counts) {
  Time total = 0;
  std::optional<Time> reached;
  for (const Span& span : spans) {
    const Time from = std::max(span.begin, reached.value_or(span.begin));
    if (counts(span) && span.end > from) {
      total += span.end - from;
      reached = span.end;
    }
  }
  return total;
}

bool is_kernel(const Span& span) {
  return span.kind == Kind::kernel;
}

/// A copy of a single number is that of a norm, and no part of an exchange.
bool is_exchange(const Span& span) {
  const bool crosses = span.kind == Kind::download || span.kind == Kind::upload;
  return span.kind == Kind::message || (crosses && span.bytes > sizeof(double));
}

std::string duration(Time time) {
  const auto ns = static_cast<double>(time);
  return ns < 1e7 ? fmt::format("{:.{}f} us", ns / 1e3, ns < 1e4 ? 1 : 0)
                  : fmt::format("{:.1f} ms", ns / 1e6);
}

std::string percent(Time part, Time whole) {
  return fmt::format("{:.0f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

/// Gives each kernel a letter, and remembers what the symbols so far stand for.
class Legend {
 public:
  char symbol_of(const Span& span) {
    // In the order of Kind.
    static const std::vector<Entry> fixed{{'?', "other kernels"},   {'v', "copy to the host"},
                                          {'^', "copy to the GPU"}, {'=', "other copy or memset"},
                                          {'+', "queues work"},     {'-', "waits for the GPU"},
                                          {'m', "MPI messages"},    {'r', "MPI collective"}};
    const auto known = std::ranges::find(kernels_, span.name, &Entry::second);
    if (is_kernel(span) && known != kernels_.end()) {
      return known->first;
    }
    if (is_kernel(span) && kernels_.size() < 26) {
      return kernels_.emplace_back(static_cast<char>('A' + kernels_.size()), span.name).first;
    }
    return others_.try_emplace(span.kind, fixed.at(static_cast<std::size_t>(span.kind)))
        .first->second.first;
  }

  std::string text() const {
    std::vector<Entry> others;
    others.reserve(others_.size());
    for (const auto& [kind, entry] : others_) {
      others.push_back(entry);
    }
    return wrap(kernels_) + wrap(others);
  }

 private:
  using Entry = std::pair<char, std::string>;

  static std::string wrap(const std::vector<Entry>& entries) {
    std::string lines;
    std::string line;
    for (const auto& [symbol, meaning] : entries) {
      const std::string item = fmt::format("  {} {:.90}", symbol, meaning);
      if (line.size() + item.size() > page_width) {
        lines += std::exchange(line, "") + '\n';
      }
      line += item;
    }
    return line.empty() ? lines : lines + line + '\n';
  }

  std::vector<Entry> kernels_;
  std::map<Kind, Entry> others_;
};

/// A column shows what takes most of its time. A span that is too short for that gets its column
/// if nothing else wants it.
std::string draw_row(const Spans& spans, int row, const Window& window, Legend& legend) {
  const auto place = [&](Time time) {
    return static_cast<double>(time - window.begin) * columns /
           static_cast<double>(window.length());
  };
  std::vector<std::map<char, double>> shares(columns);
  std::string cells(columns, idle);
  for (const Span& span : spans) {
    if (span.row != row) {
      continue;
    }
    const char symbol = legend.symbol_of(span);
    const double from = place(span.begin);
    const double to = place(span.end);
    for (int column = static_cast<int>(from); column < to && column < columns; ++column) {
      shares[column][symbol] += std::min(to, column + 1.0) - std::max(from, column + 0.0);
    }
    cells.at(std::min(static_cast<int>((from + to) / 2), columns - 1)) = symbol;
  }
  for (int column = 0; column < columns; ++column) {
    double busy = 0.0;
    for (const auto& [symbol, share] : shares[column]) {
      busy += share;
    }
    if (busy >= 0.5) {
      using Share = std::pair<const char, double>;
      cells[column] = std::ranges::max_element(shares[column], {}, &Share::second)->first;
    }
  }
  return fmt::format("{:12}|{}|\n", row_name(row), cells);
}

std::string verdict(const Spans& spans, const Window& window, bool measured) {
  const Time kernels = time_covered(spans, is_kernel);
  const Time exchange = time_covered(spans, is_exchange);
  const Time either =
      time_covered(spans, [](const Span& span) { return is_kernel(span) || is_exchange(span); });
  const std::string gaps = measured
                               ? fmt::format("No kernel runs for {}, {} of the iteration.\n",
                                             duration(window.length() - kernels),
                                             percent(window.length() - kernels, window.length()))
                               : "";
  if (exchange == 0) {
    return "There is no exchange to hide.\n" + gaps;
  }
  const std::string hidden = percent(kernels + exchange - either, exchange);
  return measured ? fmt::format(
                        "The exchange (copies and messages) takes {}; {} of it overlaps a "
                        "kernel.\n{}",
                        duration(exchange), hidden, gaps)
                  : fmt::format(
                        "{} of the exchange (copies and messages) is free to overlap a "
                        "kernel.\n",
                        hidden);
}

}  // namespace

std::string to_text(const Trace& trace, int rank, std::optional<int> iteration) {
  Spans spans = trace.spans;
  std::erase_if(spans, [&](const Span& span) { return span.rank != rank; });
  if (spans.empty()) {
    throw std::runtime_error(fmt::format("the trace holds no iteration of rank {}", rank));
  }
  const Window window = choose(windows_of(spans), iteration);
  spans = cut_to(window, spans);

  std::string text = fmt::format("{:.100}\nRank {} of {}, iteration {}, ", trace.title, rank,
                                 trace.ranks, window.iteration);
  text += trace.measured
              ? fmt::format("on {:.30}: {}, {} a column\n", trace.device, duration(window.length()),
                            duration(window.length() / columns))
              : "on the emulator: logical order, not time.\n"
                "Work is drawn from when it may start until something has to wait for it.\n";
  Legend legend;
  std::set<int> rows{host_row};
  for (const Span& span : spans) {
    legend.symbol_of(span);  // So that the letters go by time, not by row.
    rows.insert(span.row);
  }
  for (const int row : rows) {
    text += draw_row(spans, row, window, legend);
  }
  return text + legend.text() + verdict(spans, window, trace.measured);
}

}  // namespace stencil::trace
