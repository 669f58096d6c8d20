stencil_read_api_table()
file(CONFIGURE OUTPUT api_rows.inc CONTENT "@api_rows@" @ONLY)

add_library(stencil_names STATIC names.cpp)
target_include_directories(stencil_names PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stencil_names PUBLIC stencil_options)
