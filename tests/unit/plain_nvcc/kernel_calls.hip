/// @file
/// Calls each of our functions that a kernel may call. The test is that this compiles.
#include "fast_sor.hpp"
#include "gpu/pack.hpp"
#include "numerics/plane_system.hpp"
#include "temporal.hpp"
#include "tiles.hpp"

using namespace stencil;

__global__ void call_box(Box box, Face face, std::size_t* out) {
  const Int3 extent = box.extent();
  box.begin[axis_of(face)] = extent[axis_of(opposite(face))];
  *out++ = is_upper(face) && box.begin == box.end;
  *out++ = box.empty() || box.contains(1, 2, 3);
  *out++ = box.layer_inside(face).cells() + box.layer_outside(face).cells();
  *out++ = box.layer_at(0, 1).cells();
}

__global__ void call_grid(Int3 cells, PlaneSystem system, std::size_t* out) {
  const Grid grid = Grid::padded(cells, 32);
  *out++ = ceil_div(grid.size(), grid.plane()) + grid.index(1, 2, 3);
  *out++ = grid.box().cells() + grid.interior().cells() + grid.plane_interior().cells();
  *out++ = system.unknowns().cells();
}

__global__ void call_pack(float* values) {
  const Pack<float, 4> loaded = load_pack<4>(values);
  Pack<float, 4> changed = loaded;
  changed[0] = loaded[1];
  store_pack(values, changed);
}

__global__ void call_lessons(shared_tiles::Tile tile, const temporal_blocking::Patch<float>* from,
                             temporal_blocking::Patch<float>* to, Grid grid, std::size_t* out) {
  tile(0, 0) = 1.0F;
  (*to)[0] = (*from)[1];
  const auto layout = fast_sor::Layout::of(grid, {}, 16);
  *out = layout.index(1, 2, 3) + layout.colour(1, 2, 3) + layout.column(1);
}
