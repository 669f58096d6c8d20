# Proves each lesson's checker through the real `lab`.

set(skip_status 77)
add_executable(test-lesson desk.cpp main.cpp variant.cpp)
target_compile_definitions(test-lesson PRIVATE SKIP_STATUS=${skip_status})
target_link_libraries(test-lesson PRIVATE stencil_pages stencil_quick_build nlohmann_json::nlohmann_json)
set_target_properties(test-lesson PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

# The tests hand their workspaces on, for the build cache in them. No run inherits from another.
foreach(role IN ITEMS setup cleanup)
  add_test(NAME desks.${role}
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${PROJECT_BINARY_DIR}/tests/desks")
  string(TOUPPER FIXTURES_${role} property)
  set_tests_properties(desks.${role} PROPERTIES ${property} desks COST 1000)
endforeach()

function(add_lesson_test lesson what)
  set(labels lesson)
  list(LENGTH ARGN variants)
  math(EXPR cost "${variants} + 1")
  file(READ "${home}/lessons/${lesson}/lesson.json" json)
  string(JSON mpi ERROR_VARIABLE missing GET "${json}" mpi)
  if(mpi)
    list(APPEND labels mpi)
    math(EXPR cost "3 * ${cost}")
  endif()
  if(NOT LAB_BACKEND STREQUAL "cpu")
    list(APPEND labels gpu)
  endif()
  add_test(NAME ${lesson}.${what} COMMAND test-lesson "${PROJECT_BINARY_DIR}" ${lesson} ${what} ${ARGN})
  set_tests_properties(${lesson}.${what} PROPERTIES
    LABELS "${labels}" TIMEOUT 900 SKIP_RETURN_CODE ${skip_status}
    COST ${cost} FIXTURES_REQUIRED desks)
endfunction()

function(keep_those_for_a_gpu files)
  set(kept "")
  foreach(file IN LISTS ${files})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" mark REGEX "^gpu: ")
    if(mark)
      list(APPEND kept "${file}")
    endif()
  endforeach()
  set(${files} "${kept}" PARENT_SCOPE)
endfunction()

get_property(lessons GLOBAL PROPERTY LAB_LESSONS)
foreach(lesson IN LISTS lessons)
  get_property(home GLOBAL PROPERTY LAB_HOME_${lesson})
  add_lesson_test(${lesson} solution)
  add_lesson_test(${lesson} skeleton)
  foreach(what IN ITEMS mistakes alternatives)
    file(GLOB variants CONFIGURE_DEPENDS "${home}/tests/${what}/${lesson}/*.edit")
    if(NOT LAB_BACKEND STREQUAL "cpu")
      keep_those_for_a_gpu(variants)
    endif()
    if(variants)
      add_lesson_test(${lesson} ${what} ${variants})
    endif()
  endforeach()
endforeach()

# The runner itself must notice a variant that has gone stale, or is rejected for another reason.
if(LAB_BACKEND STREQUAL "cpu")
  function(add_runner_test name complaint)
    stencil_add_output_test(lesson-runner.${name} 1 "NOT AS EXPECTED: .*${complaint}"
      test-lesson "${PROJECT_BINARY_DIR}" 01-cpu-gold mistakes
      "${CMAKE_CURRENT_SOURCE_DIR}/faulty/${name}.edit")
    set_tests_properties(lesson-runner.${name} PROPERTIES
      LABELS unit TIMEOUT 300 FIXTURES_REQUIRED desks)
  endfunction()
  add_runner_test(stale "fits the solution in 0 places")
  add_runner_test(ambiguous "fits the solution in 2 places")
  add_runner_test(other-line "there is no out-of-bounds at")
endif()
