stencil_add_unit_test(layers SOURCES layers.cpp layers_test.cpp
  LIBRARIES stencil_support stencil_tokenizer)
target_compile_definitions(test-layers PRIVATE CHECKOUT="${PROJECT_SOURCE_DIR}")
