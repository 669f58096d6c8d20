/// @file
/// The command line of laplace3d.
#include <algorithm>

#include "programs/frame/program.hpp"
#include "programs/laplace3d/laplace3d.hpp"

int main(int argc, char** argv) try {
  using namespace stencil;
  using namespace stencil::programs;

  LaplaceOptions options;
  std::vector<int> size{on_emulator ? 64 : 512};
  std::vector<int> block;
  std::string kernel = "naive";
  std::vector<std::string> kernels(laplace_kernels().size());
  std::ranges::transform(laplace_kernels(), kernels.begin(), &LaplaceKernel::name);

  CLI::App app("Jacobi sweeps of the 3D Laplace equation, compared with the CPU.", "laplace3d");
  app.add_option("--size", size, "Cells along each axis, the boundary included")
      ->expected(1, 3)
      ->transform(whole_number(1, 1 << 20))
      ->option_text("NX [NY NZ]=" + std::to_string(size[0]));
  app.add_option("--sweeps", options.sweeps, "Sweeps to make")
      ->transform(whole_number(1, 1 << 30))
      ->capture_default_str();
  app.add_option("--block", block, "Threads of a block along x and y")
      ->expected(2)
      ->transform(whole_number(1, 1024))
      ->option_text("BX BY");
  app.add_option("--kernel", kernel, "The sweep of lesson 01, 02, 03, 04, 12 or 13")
      ->check(CLI::IsMember(kernels))
      ->capture_default_str();
  app.add_option("--device", options.device, "The GPU to use")->transform(whole_number(0, 1023));
  app.add_flag("--no-gold", options.no_gold, "Skip the CPU solver and the comparison");

  return run_program(app, argc, argv, /*with_mpi=*/false, [&](Run& run) {
    if (size.size() == 2) {
      throw Stop(bad_usage, "--size takes one number or three, not two");
    }
    size.resize(3, size[0]);
    options.size = {size[0], size[1], size[2]};
    options.kernel = *std::ranges::find(laplace_kernels(), kernel, &LaplaceKernel::name);
    if (!block.empty()) {
      if (!options.kernel.takes_block()) {
        throw Stop(bad_usage, "--kernel " + kernel + " takes no --block");
      }
      options.kernel.block = {block[0], block[1]};
    }
    laplace3d(run, options);
  });
} catch (const std::exception& error) {
  return stencil::programs::could_not_start(error);
}
