find_package(GTest REQUIRED)

if(LAB_BACKEND STREQUAL "cpu")
  set(LAB_DEVICE_COMMAND "${PROJECT_BINARY_DIR}/bin/lab-cc" --harness -std=c++20 -fPIC
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  set(LAB_DEVICE_WERROR -Werror)
  add_subdirectory(runtime)
  add_subdirectory(compiler)
endif()
add_subdirectory(diagnostics)
add_subdirectory(mpi)
