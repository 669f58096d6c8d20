stencil_add_unit_test(lab SOURCES source_test.cpp judging_test.cpp json_test.cpp performance_test.cpp
  LIBRARIES stencil_lab nlohmann_json::nlohmann_json)
