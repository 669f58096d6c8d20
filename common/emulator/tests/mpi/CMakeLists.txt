function(add_harness name)
  add_executable(${name} harness.cpp)
  target_compile_options(${name} PRIVATE -g)
  target_link_libraries(${name} PRIVATE stencil_quick_build ${ARGN})
  target_compile_definitions(${name} PRIVATE
    "FAULTY_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/faulty.cpp\"")
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()
set_source_files_properties(harness.cpp PROPERTIES COMPILE_OPTIONS -g0)

# A fatal diagnostic ends the job with status 1, so the harness gives its verdict in words.
function(add_mpi_test name ranks harness)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    $<TARGET_FILE:${harness}> ${ARGN})
  set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_odls_base_sigkill_timeout=0)
  set_tests_properties(${name} PROPERTIES LABELS "unit;mpi" TIMEOUT 120 ENVIRONMENT "${environment}"
    PASS_REGULAR_EXPRESSION "ALL AS EXPECTED" FAIL_REGULAR_EXPRESSION "FAILED|on signal")
endfunction()

add_harness(test-mpi-watch stencil_mpi_watch)
if(LAB_BACKEND STREQUAL "cpu")
  stencil_device_sources(test-mpi-watch watched correct.cpp faulty.cpp)
else()
  target_sources(test-mpi-watch PRIVATE correct.cpp faulty.cpp)
endif()
add_mpi_test(mpi-watch 4 test-mpi-watch)
foreach(fault IN ITEMS both_send_first crossed_tags wrong_communicator partner_finalizes
    unequal_reductions different_collectives truncation invalid_rank aborts)
  add_mpi_test(mpi-watch.${fault} 3 test-mpi-watch ${fault})
endforeach()

# The layer as the GPU back ends have it, which needs no GPU to be tested.
if(LAB_BACKEND STREQUAL "cpu")
  add_harness(test-mpi-watch-alone stencil_mpi_layer)
  target_sources(test-mpi-watch-alone PRIVATE correct.cpp faulty.cpp
    "${LAB_EMULATOR}/mpi/hooks_without_emulator.cpp")
  add_mpi_test(mpi-watch-alone 4 test-mpi-watch-alone)
endif()
