# The back end of this tree: its flavours, stencil_device_sources(), and the target stencil_hip,
# which gives host code the HIP API.

# Unused names are left out, since a skeleton is full of them.
set(LAB_EXERCISE_WARNINGS -Wall -Wextra -Wno-unused -Wno-unused-parameter
  -Wno-missing-field-initializers -Wunused-result -Wunused-value)

add_library(stencil_hip INTERFACE)
if(LAB_BACKEND STREQUAL "cpu")
  set(LAB_FLAVOURS watched unwatched)
  set(LAB_DEVICE_COMMAND "${PROJECT_BINARY_DIR}/bin/lab-cc" --harness
    -std=c++20 -fPIC -fvisibility=hidden ${LAB_EXERCISE_WARNINGS})
  set(LAB_DEVICE_WERROR -Werror)
  target_link_libraries(stencil_hip INTERFACE stencil_emulator)
else()
  set(LAB_FLAVOURS gpu)
  if(LAB_BACKEND STREQUAL "amd")
    include(ToolchainAmd)
  else()
    include(ToolchainNvidia)
  endif()
  message(STATUS "Building for ${LAB_BACKEND} GPUs: ${LAB_GPU_ARCHITECTURES}")
  target_include_directories(stencil_hip SYSTEM INTERFACE ${LAB_HIP_INCLUDE_DIRS})
  target_compile_definitions(stencil_hip INTERFACE ${LAB_HIP_DEFINITIONS})
  target_link_libraries(stencil_hip INTERFACE "${LAB_HIP_LIBRARY}")
endif()
list(GET LAB_FLAVOURS 0 LAB_CHECK_FLAVOUR)
list(GET LAB_FLAVOURS -1 LAB_RUN_FLAVOUR)

set(LAB_TREE "${PROJECT_BINARY_DIR}")
include("${LAB_COMMON}/emulator/cmake/DeviceSources.cmake")

# What an exercise may include and link. The course's own HIP sources get the same.
add_library(stencil_exercise INTERFACE)
target_include_directories(stencil_exercise INTERFACE
  "${PROJECT_SOURCE_DIR}/common" ${MPI_CXX_INCLUDE_DIRS})
target_compile_definitions(stencil_exercise INTERFACE ${MPI_CXX_COMPILE_DEFINITIONS})
target_compile_options(stencil_exercise INTERFACE
  ${LAB_EXERCISE_WARNINGS} -fvisibility=hidden $<$<BOOL:${LAB_WERROR}>:-Werror>)
target_link_libraries(stencil_exercise INTERFACE stencil_hip ${MPI_CXX_LIBRARIES})

# stencil_add_device_library(<target> <flavour> <file>...)
function(stencil_add_device_library target flavour)
  add_library(${target} STATIC)
  target_link_libraries(${target} PUBLIC stencil_exercise)
  stencil_device_sources(${target} ${flavour} ${ARGN})
endfunction()
