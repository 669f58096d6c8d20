# Runs COMMAND, and fails unless it ends with STATUS and its two streams together match OUTPUT.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE printed ERROR_VARIABLE printed
  RESULT_VARIABLE ending)
message("${printed}")
if(NOT ending STREQUAL STATUS)
  message(FATAL_ERROR "It ended with '${ending}', not with ${STATUS}")
endif()
if(NOT printed MATCHES "${OUTPUT}")
  message(FATAL_ERROR "The output does not match: ${OUTPUT}")
endif()
