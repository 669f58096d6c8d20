# What any program of the project needs: files, processes, text, and reading source.
add_library(stencil_support STATIC
  console.cpp files.cpp interrupt.cpp keeper.cpp limits.cpp process.cpp text.cpp)
target_link_libraries(stencil_support PUBLIC stencil_options PRIVATE stencil_quick_build)

# Optimised, since every build for the emulator reads megabytes of preprocessed headers with it.
add_library(stencil_tokenizer STATIC declarations.cpp token_row.cpp tokenizer.cpp)
target_link_libraries(stencil_tokenizer PUBLIC stencil_options)
