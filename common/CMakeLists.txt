include(Backend)

# All that a learner needs, which is everything but the tests.
add_custom_target(course ALL)

add_subdirectory(support)
add_subdirectory(emulator)
add_subdirectory(numerics)
add_subdirectory(plotting)
add_subdirectory(performance)
add_subdirectory(gpu)
add_subdirectory(comm)
add_subdirectory(module)
add_subdirectory(trace)
add_subdirectory(checking)
add_subdirectory(lab)
add_dependencies(course lab)

include(Course)
include(Lessons)
add_subdirectory(programs)
include(Tree)
