if(LAB_BACKEND STREQUAL "cpu")
  add_library(stencil_translator STATIC
    host_calls.cpp kernels.cpp source.cpp translate.cpp variables.cpp)
  target_link_libraries(stencil_translator PUBLIC stencil_tokenizer PRIVATE fmt::fmt)

  add_executable(hip-translate main.cpp)
  target_link_libraries(hip-translate PRIVATE stencil_translator)
endif()
