# Compiler settings and output folders, for the course and for the emulator on its own.
include_guard(GLOBAL)

option(LAB_WERROR "Treat warnings in the project's own code as errors" OFF)
option(LAB_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_FLAGS_RELEASE -O2)  # Keeps assert(), in the references as in a learner's file.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of a source's compile time goes into library headers, so a target's sources share it.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several sources of a target as one")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
set(MPI_DETERMINE_LIBRARY_VERSION ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

# Every target links this. Headers are included as "support/files.hpp".
add_library(stencil_options INTERFACE)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH LAB_COMMON)
target_include_directories(stencil_options INTERFACE "${LAB_COMMON}")
target_compile_options(stencil_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LAB_WERROR}>>:-Werror>")

# For code whose speed does not matter (options, JSON, tests): it compiles in half the time.
add_library(stencil_quick_build INTERFACE)
target_compile_options(stencil_quick_build INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# Sets `out` to the first line of each argument in double quotes, between commas. JSON and C++ both
# read that as strings.
function(stencil_quote out)
  set(strings "")
  foreach(text IN LISTS ARGN)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
    string(REGEX REPLACE "[\r\n].*" "" text "${text}")
    string(REPLACE "\t" " " text "${text}")
    list(APPEND strings "\"${text}\"")
  endforeach()
  list(JOIN strings ", " strings)
  set(${out} "${strings}" PARENT_SCOPE)
endfunction()

# Sets `out` to what a link outside CMake needs for some shared libraries: them, and where they lie.
function(stencil_link_words out)
  set(words ${ARGN})
  foreach(library IN LISTS ARGN)
    cmake_path(GET library PARENT_PATH folder)
    if(folder AND NOT folder MATCHES "^(/usr)?/lib(64)?(/${CMAKE_LIBRARY_ARCHITECTURE})?$")
      list(APPEND words -Xlinker -rpath -Xlinker "${folder}")
    endif()
  endforeach()
  set(${out} ${words} PARENT_SCOPE)
endfunction()

# stencil_add_unit_test(<name> SOURCES <file>... [LIBRARIES <target>...] [LABELS <label>...])
function(stencil_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE
    stencil_options stencil_quick_build GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  set_target_properties(test-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES LABELS "unit;${arg_LABELS}" TIMEOUT 600)
endfunction()
