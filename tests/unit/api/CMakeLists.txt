# Holds the manual and the NVIDIA header to the emulator's two tables.
stencil_add_unit_test(tables SOURCES tables_test.cpp LIBRARIES stencil_support)
target_compile_definitions(test-tables PRIVATE
  COURSE_FOLDER="${PROJECT_SOURCE_DIR}" MADE_FOLDER="${PROJECT_BINARY_DIR}/from-api-table")

if(LAB_BACKEND STREQUAL "nvidia")
  # This compiles only if the header has every name of the table.
  stencil_read_api_table()
  file(CONFIGURE OUTPUT every_name.hip @ONLY CONTENT
    "#include <hip/hip_runtime.h>\nnamespace uses {\n@api_hip_uses@}\n")
  list(APPEND LAB_DEVICE_COMMAND -Wno-deprecated-declarations)
  stencil_add_device_library(every-call gpu "${CMAKE_CURRENT_BINARY_DIR}/every_name.hip"
    "${LAB_COMMON}/emulator/tests/compiler/every_call.hip")

  add_executable(test-every-call "${LAB_EMPTY_SOURCE}")
  target_link_libraries(test-every-call PRIVATE every-call)
  add_test(NAME every-call COMMAND test-every-call)
  set_tests_properties(every-call PROPERTIES LABELS "unit;gpu" TIMEOUT 120 SKIP_RETURN_CODE 77)
endif()
