# Compiles HIP sources with lab-cc, hipcc or nvcc. Everything else is host code for the ordinary
# compiler. CMake's own HIP language works neither with Debian's ROCm nor with lab-cc.
include_guard(GLOBAL)

# stencil_device_sources(<target> watched|unwatched|gpu <file>...)
# Needs LAB_DEVICE_COMMAND, the compiler with its flags, and LAB_DEVICE_WERROR.
function(stencil_device_sources target flavour)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(compiler "")
  if(NOT flavour STREQUAL "gpu")
    set(compiler lab-cc)
    target_link_libraries(${target} PUBLIC stencil_emulator)
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(MD5 unique "${source}")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}-${unique}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND ${LAB_DEVICE_COMMAND} "$<$<STREQUAL:${flavour},unwatched>:--fast>"
        "$<$<BOOL:${LAB_WERROR}>:${LAB_DEVICE_WERROR}>"
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
        -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" ${compiler}
      DEPFILE "${object}.d"
      COMMENT "Compiling ${name} (${flavour})"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
