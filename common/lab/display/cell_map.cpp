#include "lab/display/cell_map.hpp"

#include <fmt/format.h>

#include <limits>
#include <sstream>

#include "numerics/grid.hpp"
#include "plotting/picture.hpp"

namespace stencil::lab {
namespace {

// Two planes side by side then fit under a verdict, in 100 columns.
constexpr int most_columns = 40;
constexpr int most_rows = 20;

constexpr std::string_view axis_names = "xyz";
constexpr std::string_view index_names = "ijk";

/// The shape of a field, and its wrong cells.
struct CellMap {
  Int3 extent;
  std::vector<Int3> wrong;
};

CellMap read_map(const std::string& text) {
  constexpr double most_cells = 1 << 24;
  std::istringstream numbers(text);
  CellMap map;
  auto& [nx, ny, nz] = map.extent;
  if (!(numbers >> nx >> ny >> nz) || std::min({nx, ny, nz}) < 1 ||
      1.0 * nx * ny * nz > most_cells) {
    return {};
  }
  for (int first = 0, count = 0; numbers >> first >> count;) {
    for (int n = std::max(first, 0); n < nx * ny * nz && n - first < count; ++n) {
      map.wrong.push_back({n % nx, n / nx % ny, n / nx / ny});
    }
  }
  return map;
}

/// The position along `axis` of the plane with the most wrong cells.
int worst_plane(const CellMap& map, int axis) {
  std::vector<int> counts(map.extent[axis]);
  for (const Int3& cell : map.wrong) {
    ++counts[cell[axis]];
  }
  return static_cast<int>(std::ranges::max_element(counts) - counts.begin());
}

/// The lines of the worst plane that has x and `up` for its axes. The first is its heading.
std::vector<std::string> draw_plane(const CellMap& map, int up) {
  const int across = 3 - up;
  const int plane = worst_plane(map, across);
  const int nx = map.extent.x;
  const int height = map.extent[up];
  const int x_step = ceil_div(nx, most_columns);
  const int up_step = ceil_div(height, most_rows);
  const int columns = ceil_div(nx, x_step);
  std::vector<std::vector<int>> counts(ceil_div(height, up_step), std::vector<int>(columns));
  for (const Int3& cell : map.wrong) {
    counts[cell[up] / up_step][cell.x / x_step] += cell[across] == plane ? 1 : 0;
  }

  std::vector<std::string> lines{
      fmt::format("{:>3} (plane {} = {})", index_names[up], index_names[across], plane)};
  for (int row = static_cast<int>(counts.size()) - 1; row >= 0; --row) {
    std::string& line = lines.emplace_back(fmt::format("{:3} ", row * up_step));
    for (int column = 0; column < columns; ++column) {
      const int cells =
          std::min(x_step, nx - column * x_step) * std::min(up_step, height - row * up_step);
      const int wrong = counts[row][column];
      line += wrong == 0 ? '.' : wrong == cells ? '#' : '+';
    }
  }
  lines.push_back(fmt::format("    i = 0 to {}", nx - 1));
  return lines;
}

/// How many wrong cells lie behind each place, for one who looks along `axis`.
plotting::HeatMap view_along(const CellMap& map, int axis) {
  const int right = axis == 0 ? 1 : 0;
  const int up = axis == 2 ? 1 : 2;
  const auto side = [&](int along) {
    return plotting::Axis{std::string(1, index_names[along]), map.extent[along]};
  };
  plotting::HeatMap view{fmt::format("seen along {}", axis_names[axis]), side(right), side(up)};
  view.value_label = "wrong cells in line; none where it is white";
  view.values.resize(static_cast<std::size_t>(view.x.cells) * view.y.cells);
  for (const Int3& cell : map.wrong) {
    ++view.values[static_cast<std::size_t>(cell[up]) * view.x.cells + cell[right]];
  }
  std::ranges::replace(view.values, 0.0, std::numeric_limits<double>::quiet_NaN());
  return view;
}

std::string plot(const CellMap& map, const std::string& task, const std::string& picture) {
  plotting::HeatMap first = view_along(map, 2);
  first.title = task + ": " + first.title;
  std::vector<plotting::Chart> views{first};
  if (map.extent.z > 1) {
    views.insert(views.end(), {view_along(map, 1), view_along(map, 0)});
  }
  return plotting::draw(picture, views);
}

}  // namespace

std::string map_as_text(const std::string& text) {
  const CellMap map = read_map(text);
  if (map.wrong.size() < 2 || map.wrong.size() == Box{{}, map.extent}.cells()) {
    return "";
  }
  std::vector<std::string> left = draw_plane(map, 1);
  std::vector<std::string> right =
      map.extent.z > 1 ? draw_plane(map, 2) : std::vector<std::string>();
  const std::size_t width = std::ranges::max(left, {}, &std::string::size).size() + 3;
  left.resize(std::max(left.size(), right.size()));
  right.resize(left.size());
  std::string lines;
  for (std::size_t n = 0; n < left.size(); ++n) {
    lines += (right[n].empty() ? left[n] : fmt::format("{:{}}{}", left[n], width, right[n])) + '\n';
  }
  return fmt::format("Where most are wrong (# wrong, {}. right); --plot FILE draws them all:\n{}",
                     lines.find('+') == std::string::npos ? "" : "+ partly, ", lines);
}

std::string plot_wrong_cells(const std::vector<LessonResult>& results, const std::string& picture) {
  for (const LessonResult& result : results) {
    for (const BackendResult& backend : result.backends) {
      for (const TaskResult& task : backend.tasks) {
        if (const CellMap map = read_map(task.map); !map.wrong.empty() && result.was_tried(task)) {
          return plot(map, result.lesson->number() + " " + task.name, picture);
        }
      }
    }
  }
  return "no picture: no task failed on a field with wrong cells";
}

}  // namespace stencil::lab
