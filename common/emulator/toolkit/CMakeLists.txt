# The folder toolkit/ of a tree, which is laid out like an install of ROCm or CUDA.
set(toolkit "${PROJECT_BINARY_DIR}/toolkit")
file(MAKE_DIRECTORY "${toolkit}/bin" "${toolkit}/llvm/bin")
foreach(name IN ITEMS hipcc amdclang++ nvcc hipconfig hipify-perl lab-host-cc lab-host-c++)
  file(CREATE_LINK ../../bin/lab-cc "${toolkit}/bin/${name}" SYMBOLIC)
endforeach()
foreach(name IN ITEMS clang clang++ amdclang++)
  file(CREATE_LINK ../../../bin/lab-cc "${toolkit}/llvm/bin/${name}" SYMBOLIC)
endforeach()
foreach(name IN ITEMS lib lib64)
  file(CREATE_LINK ../lib "${toolkit}/${name}" SYMBOLIC)
endforeach()

file(GLOB_RECURSE headers RELATIVE "${LAB_EMULATOR}" CONFIGURE_DEPENDS "${LAB_EMULATOR}/include/*")
foreach(header IN LISTS headers)
  configure_file("${LAB_EMULATOR}/${header}" "${toolkit}/${header}" COPYONLY)
endforeach()
stencil_read_api_table()
file(CONFIGURE OUTPUT "${toolkit}/include/cuda_names.h" CONTENT "#pragma once\n@api_cuda_names@" @ONLY)

# Gives a header of ours the further names under which programs include it.
function(stencil_alias_header header)
  foreach(alias IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${toolkit}/include/${alias}" CONTENT "#include <@header@>\n" @ONLY)
  endforeach()
endfunction()
stencil_alias_header(cuda_runtime_api.h
  cuda.h cuda_profiler_api.h driver_types.h builtin_types.h vector_types.h vector_functions.h)
stencil_alias_header(cuda_runtime.h
  device_launch_parameters.h device_functions.h device_atomic_functions.h math_functions.h
  cuda_device_runtime_api.h)
stencil_alias_header(hip/hip_runtime_api.h hip/hip_common.h hip/hip_version.h hip/hip_profile.h)
stencil_alias_header(hip/hip_cooperative_groups.h cooperative_groups.h cooperative_groups/reduce.h)
stencil_alias_header(nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h
  nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h)
stencil_alias_header(roctx.h
  roctracer/roctx.h rocprofiler-sdk-roctx/roctx.h roctracer_ext.h roctracer/roctracer_ext.h)

# With these linker scripts, `g++ ... -lcudart` links the emulator.
set(scripts "")
foreach(name IN ITEMS amdhip64 cuda cudart cudart_static cudadevrt nvToolsExt roctx64 roctracer64
    rocprofiler-sdk-roctx)
  list(APPEND scripts "${PROJECT_BINARY_DIR}/lib/lib${name}.so")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/lib${name}.so" CONTENT
    "INPUT(libstencil_emulator.so libstencil_diagnostics.so AS_NEEDED(libstencil_mpi_watch.so))\n")
endforeach()
foreach(file IN ITEMS hip-config.cmake hip-config-version.cmake)
  configure_file(${file} "${PROJECT_BINARY_DIR}/lib/cmake/hip/${file}" COPYONLY)
endforeach()

# All that lab-cc needs to build a program.
set(products stencil_emulator stencil_diagnostics stencil_mpi_watch)
add_custom_target(emulator ALL)
add_dependencies(emulator lab-cc ${products})

# Run paths are relative, so an install is a copy.
list(TRANSFORM products REPLACE "(.+)" "$<TARGET_FILE:\\1>")
set(place "${LAB_INSTALLED_TREE}")
install(PROGRAMS $<TARGET_FILE:lab-cc> DESTINATION "${place}/bin" COMPONENT backend)
install(PROGRAMS ${products} DESTINATION "${place}/lib" COMPONENT backend)
install(FILES ${scripts} DESTINATION "${place}/lib" COMPONENT backend)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" DESTINATION "${place}/lib" COMPONENT backend)
install(DIRECTORY "${toolkit}" DESTINATION "${place}" COMPONENT backend)
file(CREATE_LINK "../${place}/bin/lab-cc" "${CMAKE_CURRENT_BINARY_DIR}/lab-cc" SYMBOLIC)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lab-cc" DESTINATION bin COMPONENT backend)
