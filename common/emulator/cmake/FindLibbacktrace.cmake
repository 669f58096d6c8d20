# Finds the static libbacktrace and defines Libbacktrace::Libbacktrace. Debian and Ubuntu keep it in
# GCC's own folder; conda-forge has it as the package "backtrace".

find_library(Libbacktrace_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
cmake_path(GET Libbacktrace_LIBRARY PARENT_PATH _libbacktrace_folder)
find_file(Libbacktrace_HEADER backtrace.h
  HINTS "${_libbacktrace_folder}/include" "${_libbacktrace_folder}/../include")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libbacktrace
  REQUIRED_VARS Libbacktrace_LIBRARY Libbacktrace_HEADER)

if(Libbacktrace_FOUND AND NOT TARGET Libbacktrace::Libbacktrace)
  # A copy, because the headers beside it are GCC's built-in ones, which Clang must not see.
  configure_file("${Libbacktrace_HEADER}" "${PROJECT_BINARY_DIR}/libbacktrace/backtrace.h" COPYONLY)
  add_library(Libbacktrace::Libbacktrace STATIC IMPORTED)
  set_target_properties(Libbacktrace::Libbacktrace PROPERTIES
    IMPORTED_LOCATION "${Libbacktrace_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/libbacktrace")
endif()
