# For scripts that build learner code with CMake: the files LAB_SOURCES, to a module of LAB_LESSON
# or else to a program. `lab build` does the work.
cmake_minimum_required(VERSION 3.25)
project(Exercise LANGUAGES NONE)

if(LAB_LESSON)
  set(product exercise)
  set(arguments --lesson ${LAB_LESSON} -o exercise.so)
else()
  set(product program)
  set(arguments -o program)
endif()
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tree)
add_custom_target(${product} ALL VERBATIM COMMAND_EXPAND_LISTS
  COMMAND "${tree}/bin/lab" build ${arguments} "$<$<STREQUAL:${LAB_FLAVOUR},unwatched>:--fast>"
    ${LAB_SOURCES})
