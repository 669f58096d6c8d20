# What the course needs beyond the settings that it shares with the emulator.

if(NOT LAB_BACKEND MATCHES "^(amd|nvidia|cpu)$")
  message(FATAL_ERROR "LAB_BACKEND is '${LAB_BACKEND}'; it must be amd, nvidia or cpu")
endif()
include("${PROJECT_SOURCE_DIR}/common/support/Settings.cmake")

# Where an install has this tree and the course, under its prefix.
set(LAB_INSTALLED_TREE lib/stencil-lab/${LAB_BACKEND})
set(LAB_INSTALLED_COURSE share/stencil-lab)
file(RELATIVE_PATH LAB_COURSE_FROM_TREE /${LAB_INSTALLED_TREE} /${LAB_INSTALLED_COURSE})

if(NOT MPI_CXX_INCLUDE_DIRS AND NOT LAB_BACKEND STREQUAL "cpu")
  # A wrapper such as Cray's CC knows where MPI is, but hipcc has to be told.
  find_path(LAB_MPI_INCLUDE_DIR mpi.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
    NO_DEFAULT_PATH REQUIRED)
  if(NOT LAB_MPI_INCLUDE_DIR STREQUAL "/usr/include")
    set(MPI_CXX_INCLUDE_DIRS "${LAB_MPI_INCLUDE_DIR}")
  endif()
endif()
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# A diagnostic never names a line of the course's own machinery, in the checkout or in an install.
file(GLOB LAB_HARNESS_FOLDERS "${LAB_COMMON}/*")
list(REMOVE_ITEM LAB_HARNESS_FOLDERS "${LAB_COMMON}/emulator")
list(APPEND LAB_HARNESS_FOLDERS "${PROJECT_SOURCE_DIR}/tests/checkers"
  checkers ${LAB_COURSE_FROM_TREE}/common)
