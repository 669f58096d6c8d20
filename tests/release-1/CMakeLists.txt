# stored/ holds files that release 1 made, or that were written against it and worked with it. They
# must work with every later release, so they are never changed. The suite is in tests/cli.

# The private lesson is built as LAB_EXTRA_COURSES would have it, but does not join the course.
set(LAB_GROUP release-1-)
foreach(target IN ITEMS course modules skeletons skeleton-modules)
  add_custom_target(${LAB_GROUP}${target})
endforeach()
add_custom_target(release-1 ALL)
add_dependencies(release-1 release-1-course release-1-modules release-1-skeletons)
set_property(GLOBAL PROPERTY LAB_HOME_99-release-one "${CMAKE_CURRENT_SOURCE_DIR}/stored/course")
stencil_add_lesson(99-release-one)
