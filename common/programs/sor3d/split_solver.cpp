#include "fast_sor.hpp"
#include "programs/frame/tracing.hpp"
#include "programs/sor3d/kernels.hpp"
#include "programs/sor3d/solver.hpp"

namespace stencil::programs {
namespace {

using fast_sor::Colours;
using fast_sor::Layout;
using fast_sor::SplitStorage;
using Quantity = SineProblem::Quantity;

SplitStorage allocate(const SorSetup& setup) {
  setup.run.require_memory(SplitStorage::bytes_for(setup.grid), 0.0);
  SplitStorage storage;
  setup.run.collectively(bad_usage, [&] {
    storage = SplitStorage(setup.grid, setup.partition.offset, setup.problem.h());
  });
  return storage;
}

/// Runs lesson 14's solver on fields that have an array for each colour.
class SplitSolver : public SorSolver {
 public:
  explicit SplitSolver(const SorSetup& setup)
      : module_(setup.run.module("14-fast-sor")),
        storage_(allocate(setup)),
        halo_(halo_for(setup.run, setup.partition, layout().half, layout().half.interior(),
                       setup.gpu_aware)),
        streams_(
            LAB_FUNCTION(setup.run.module("11-overlapped-sor"), overlapped_sor::make_streams)()) {
    const fast_sor::SplitSystem& system = storage_.system;
    fill(setup.problem, Quantity::first_guess, system.u);
    fill(setup.problem, Quantity::first_guess, {system.spare, system.u[1]});
    fill(setup.problem, Quantity::forcing, system.f);
  }

  Outcome solve(const SorSettings& settings, const gpu_halos::Progress& progress) override {
    return LAB_FUNCTION(module_, fast_sor::solve)(storage_.system, settings, halo_, buffers_,
                                                  streams_, progress);
  }

  double error_squared() override {
    return split_error_squared(storage_.system, buffers_, stream());
  }

  hipStream_t stream() const override { return streams_.compute; }

  // The two halves of f lie next to each other, and are no longer needed.
  const double* finish() override {
    double* field = storage_.system.f[0];
    LAB_FUNCTION(module_, fast_sor::merge)(storage_.system.u, layout(), field, stream());
    HIP_CHECK(hipDeviceSynchronize());
    return field;
  }

 private:
  const Layout& layout() const { return storage_.system.layout; }

  /// Goes plane by plane, so that no whole field is ever needed.
  void fill(const SineProblem& problem, Quantity quantity, Colours colours) {
    const Grid& grid = layout().whole;
    const PinnedBuffer<double> values(grid.plane());
    const DeviceBuffer<double> plane(grid.plane());
    Layout flat = layout();
    flat.whole.nz = flat.half.nz = 1;
    for (int k = 0; k < grid.nz; ++k, ++flat.offset.z) {
      problem.fill_plane(quantity, grid, layout().offset, k, {values.data(), values.size()});
      HIP_CHECK(hipMemcpyAsync(plane.data(), values.data(), plane.bytes(), hipMemcpyHostToDevice,
                               streams_.compute));
      const std::size_t at = flat.half.index(0, 0, k);
      LAB_FUNCTION(module_, fast_sor::split)
      (plane.data(), flat, {colours[0] + at, colours[1] + at}, streams_.compute);
      HIP_CHECK(hipStreamSynchronize(streams_.compute));
    }
  }

  const Module& module_;
  SplitStorage storage_;
  Halo halo_;
  ReductionBuffers buffers_{reduction_blocks()};
  overlapped_sor::Streams streams_;
};

}  // namespace

std::unique_ptr<SorSolver> split_solver(const SorSetup& setup) {
  return std::make_unique<SplitSolver>(setup);
}

}  // namespace stencil::programs
