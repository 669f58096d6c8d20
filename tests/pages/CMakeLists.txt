# Keeps the pages true to the files and the output that they quote.

add_library(stencil_pages STATIC page.cpp)
target_include_directories(stencil_pages PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(stencil_pages PUBLIC stencil_lab PRIVATE stencil_quick_build)

if(LAB_BACKEND STREQUAL "cpu")
  add_executable(test-pages blocks.cpp links.cpp main.cpp)
  target_link_libraries(test-pages PRIVATE stencil_pages stencil_quick_build)
  set_target_properties(test-pages PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

  add_test(NAME pages COMMAND test-pages pages "${PROJECT_BINARY_DIR}")
  set_tests_properties(pages PROPERTIES LABELS "cli;mpi" TIMEOUT 600 COST 15)

  set(complaints
    ":3: there is no anchor" ":4: there is no file" ":18: 'five' does not come next"
    ":25: 'one' does not come next" ":30: 'two three' is not in" ":34: the block quotes nothing"
    ":40: '99 absent ...' is not in" ":44: no test checks" ":49: 'form' is no kind"
    ":53: no comment names" "does not compile" "faulty.md:59" "complaints: 11")
  list(JOIN complaints ".*" complaints)
  stencil_add_output_test(pages.faulty 1 "${complaints}"
    test-pages pages "${PROJECT_BINARY_DIR}" tests/pages/faulty.md)
  set_tests_properties(pages.faulty PROPERTIES LABELS cli TIMEOUT 300)
endif()
