add_library(test-faults MODULE common/faults.cpp)
target_link_libraries(test-faults PRIVATE stencil_diagnostics)
# Stack probes would move the overflow from the marked line to the head of its function.
target_compile_options(test-faults PRIVATE -O1 -g -fno-stack-clash-protection -fno-stack-protector)

stencil_add_unit_test(diagnostics
  SOURCES diagnostics_test.cpp LIBRARIES stencil_diagnostics ${CMAKE_DL_LIBS})
add_dependencies(test-diagnostics test-faults)
target_compile_options(test-diagnostics PRIVATE -g0)
target_compile_definitions(test-diagnostics PRIVATE
  "FAULTS_MODULE=\"$<TARGET_FILE:test-faults>\""
  "FAULTS_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/common/faults.cpp\"")
