# How a module is linked: the same for a learner's file, a skeleton and a reference solution.

set(LAB_MODULE_LINK_FLAGS -Wl,-z,defs -Wl,--undefined=lab_entry_table)
if(LAB_LAUNCH_SYMBOL)
  list(APPEND LAB_MODULE_LINK_FLAGS -Wl,--wrap=${LAB_LAUNCH_SYMBOL})
endif()

# stencil_link_module(<target> <library>...)
function(stencil_link_module target)
  target_link_libraries(${target} PRIVATE ${ARGN} stencil_exercise)
  target_link_options(${target} PRIVATE ${LAB_MODULE_LINK_FLAGS})
  set_target_properties(${target} PROPERTIES PREFIX "" LINKER_LANGUAGE CXX)
endfunction()
