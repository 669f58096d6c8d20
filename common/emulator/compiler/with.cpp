#include "emulator/compiler/with.hpp"

#include "emulator/compiler/toolchain.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace stencil::compiler {
namespace {

bool suits_a_makefile(const fs::path& folder) {
  return folder.native().find_first_of(" \t'\"\\$&;()<>|#*?[]:,") == std::string::npos;
}

/// Makefiles write $(ROCM_PATH)/bin/hipcc without quotes. Where that would break, a link in the
/// user's cache stands for the toolkit. It lasts, since CMake and linked programs remember it.
fs::path plain_toolkit() {
  fs::path folder = toolkit();
  if (suits_a_makefile(folder)) {
    return folder;
  }
  fs::path link = user_cache() / "toolkits" / fingerprint(folder.native());
  if (!suits_a_makefile(link)) {
    warn("note: a Makefile may stumble over the path " + folder.string() +
         "; set XDG_CACHE_HOME to a folder with no spaces to avoid that");
    return folder;
  }
  fs::create_directories(link.parent_path());
  std::error_code was_there;
  fs::create_directory_symlink(folder, link, was_there);
  if (!fs::exists(link)) {
    throw Error(Exit::environment,
                "cannot make the link " + link.string() + ": " + was_there.message());
  }
  return link;
}

}  // namespace

std::map<std::string, std::string> project_environment() {
  const fs::path root = plain_toolkit();
  std::map<std::string, std::string> variables{
      {"HIPCC", "hipcc"},  {"HIPCXX", "hipcc"},     {"NVCC", "nvcc"},
      {"CUDACXX", "nvcc"}, {"HIP_PLATFORM", "amd"}, {"MAKEFLAGS", setting("MAKEFLAGS")}};
  // What mpicc and mpicxx build is then watched too, and finds the emulator's libraries by itself.
  for (const std::string library : {"OMPI", "MPICH"}) {
    variables[library + "_CC"] = "lab-host-cc";
    variables[library + "_CXX"] = "lab-host-c++";
  }
  // Makefiles often fix where the toolkit lies. A variable in MAKEFLAGS wins over that.
  for (const std::string name :
       {"ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "ROCM_DIR", "ROCM_INSTALL_DIR", "HIP_PATH",
        "HIP_ROOT", "CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_DIR", "CUDA_INSTALL_PATH"}) {
    if (!name.ends_with("_ROOT")) {  // find_package() warns of those.
      variables[name] = root;
    }
    if (suits_a_makefile(root)) {
      variables["MAKEFLAGS"].append(" ").append(name).append("=").append(root);
    }
  }
  // These also let g++ itself build host code that calls the runtime.
  for (const auto& [name, folder] : {std::pair{"PATH", root / "bin"},
                                     {"C_INCLUDE_PATH", root / "include"},
                                     {"CPLUS_INCLUDE_PATH", root / "include"},
                                     {"LIBRARY_PATH", root / "lib"},
                                     {"LD_RUN_PATH", root / "lib"},
                                     {"LD_LIBRARY_PATH", root / "lib"},
                                     {"CMAKE_PREFIX_PATH", root}}) {
    variables[name] = folder.string() + (setting(name).empty() ? "" : ":" + setting(name));
  }
  return variables;
}

}  // namespace stencil::compiler
