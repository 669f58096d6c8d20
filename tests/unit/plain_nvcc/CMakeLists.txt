# A learner's own nvcc line lacks the flag that exercises get, and our headers must not need it.
if(NOT LAB_BACKEND STREQUAL "nvidia")
  return()
endif()

list(REMOVE_ITEM LAB_DEVICE_COMMAND --expt-relaxed-constexpr)
# nvcc only warns when a function for both sides calls one for the host.
list(APPEND LAB_DEVICE_COMMAND -Werror=all-warnings)

stencil_add_device_library(plain-nvcc gpu kernel_calls.hip)
target_link_libraries(plain-nvcc PRIVATE stencil_lesson_headers)
