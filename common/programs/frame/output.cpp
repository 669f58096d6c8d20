#include "programs/frame/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "plotting/picture.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace stencil::programs {
namespace {

void expect_good(const std::ofstream& file, const std::string& path) {
  if (!file) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
}

/// Legacy VTK files are big-endian.
template <class T>
void write_big_endian(std::ostream& file, const std::vector<double>& values) {
  std::vector<char> bytes;
  bytes.reserve(values.size() * sizeof(T));
  for (const double value : values) {
    auto word = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value));
    if constexpr (std::endian::native == std::endian::little) {
      std::ranges::reverse(word);
    }
    bytes.insert(bytes.end(), word.begin(), word.end());
  }
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
}

std::vector<std::string> output_files(const CommonOptions& options) {
  std::vector<std::string> files;
  if (!options.plot.empty()) {
    files = plotting::files_of(options.plot);
  }
  files.insert(files.end(), {options.json, options.vtk, options.history, options.trace});
  return files;
}

}  // namespace

void write_output(const Run& run, const std::string& path, const std::string& content) {
  if (path.empty()) {
    return;
  }
  run.collectively(bad_environment, [&] {
    if (run.session.rank() == 0) {
      write_file(path, content);
    }
  });
}

template <class T>
std::vector<double> own_values(const FieldShare<T>& share, const Box& rows) {
  std::vector<double> values(rows.cells());
  const Int3 extent = share.cells.extent();
  const int k = rows.begin.z - share.first.z;
  const int first = std::max(rows.begin.y, share.first.y);
  const int end = std::min(rows.end.y, share.first.y + extent.y);
  if (k < 0 || k >= extent.z || first >= end) {
    return values;
  }
  const Grid& grid = share.grid;
  const Int3 begin = share.cells.begin;
  std::vector<T> host(static_cast<std::size_t>(end - first) * grid.pitch);
  HIP_CHECK(hipMemcpy(host.data(),
                      share.values + grid.index(0, begin.y + first - share.first.y, begin.z + k),
                      host.size() * sizeof(T), hipMemcpyDefault));
  for (int j = first; j < end; ++j) {
    std::copy_n(&host[grid.index(begin.x, j - first, 0)], extent.x,
                &values[static_cast<std::size_t>(j - rows.begin.y) * rows.end.x + share.first.x]);
  }
  return values;
}

void expect_writable_outputs(const Run& run) {
  run.collectively(bad_usage, [&] {
    std::set<fs::path> seen;
    for (const std::string& path : output_files(run.options)) {
      if (run.session.rank() != 0 || path.empty()) {
        continue;
      }
      std::error_code ignored;
      const bool is_new = !fs::exists(path, ignored);
      expect_good(std::ofstream(path, std::ios::app), path);
      const bool repeated = fs::is_regular_file(path) && !seen.insert(fs::canonical(path)).second;
      if (is_new) {
        fs::remove(fs::canonical(path));
      }
      require_writable(path);  // A file is replaced through its folder.
      if (repeated) {
        throw std::runtime_error("two outputs would go to the same file, " + path);
      }
    }
  });
}

void write_json(const Run& run, const Figures& figures) {
  nlohmann::ordered_json json{{"version", 1}, {"backend", LAB_BACKEND}};
  for (const auto& figure : figures) {
    std::visit([&](const auto& value) { json[figure.first] = value; }, figure.second);
  }
  write_output(run, run.options.json, dump(json));
}

void write_history(const Run& run, const std::vector<double>& residuals, int first) {
  if (run.options.history.empty()) {
    return;
  }
  std::string table = "iteration,residual\n";
  for (const double residual : residuals) {
    table += fmt::format("{},{:.9e}\n", first++, residual);
  }
  write_output(run, run.options.history, table);
}

// A few rows at a time, and so not through write_output(): no rank has room for the whole field.
template <class T>
void write_vtk(const Run& run, const Lattice& lattice, const FieldShare<T>& share) {
  if (run.options.vtk.empty()) {
    return;
  }
  const bool is_writer = run.session.rank() == 0;
  std::ofstream file;
  if (is_writer) {
    file.open(run.options.vtk, std::ios::binary);
  }
  const auto& [points, origin, spacing] = lattice;
  file << fmt::format(
      "# vtk DataFile Version 3.0\nStencil Lab\nBINARY\nDATASET STRUCTURED_POINTS\n"
      "DIMENSIONS {} {} {}\nORIGIN {} {} {}\nSPACING {} {} {}\nPOINT_DATA {}\n"
      "SCALARS u {} 1\nLOOKUP_TABLE default\n",
      points.x, points.y, points.z, origin[0], origin[1], origin[2], spacing[0], spacing[1],
      spacing[2], Box{{}, points}.cells(), sizeof(T) == sizeof(float) ? "float" : "double");
  const int batch = std::max(1, (1 << 20) / points.x);
  for (int k = 0; k < points.z; ++k) {
    for (int j = 0; j < points.y; j += batch) {
      std::vector<double> values =
          own_values(share, {{0, j, k}, {points.x, std::min(j + batch, points.y), k + 1}});
      run.session.sum(values);
      if (is_writer) {
        write_big_endian<T>(file, values);
      }
    }
  }
  file << '\n';
  file.close();
  run.collectively(bad_environment, [&] {
    if (is_writer) {
      expect_good(file, run.options.vtk);
    }
  });
}

template std::vector<double> own_values(const FieldShare<float>&, const Box&);
template std::vector<double> own_values(const FieldShare<double>&, const Box&);
template void write_vtk(const Run&, const Lattice&, const FieldShare<float>&);
template void write_vtk(const Run&, const Lattice&, const FieldShare<double>&);

}  // namespace stencil::programs
