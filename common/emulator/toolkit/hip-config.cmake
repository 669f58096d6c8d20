# What find_package(hip) finds under `lab with`: ROCm's targets, standing for the emulator.
get_filename_component(hip_LIB_INSTALL_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
get_filename_component(HIP_ROOT_DIR "${hip_LIB_INSTALL_DIR}/../toolkit" ABSOLUTE)

set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
foreach(_hip_prefix IN ITEMS hip HIP)
  set(${_hip_prefix}_INCLUDE_DIR "${HIP_ROOT_DIR}/include")
  set(${_hip_prefix}_INCLUDE_DIRS "${HIP_ROOT_DIR}/include")
  set(${_hip_prefix}_LIBRARY hip::host hip::device)
  set(${_hip_prefix}_LIBRARIES hip::host hip::device)
  set(${_hip_prefix}_HIPCC_EXECUTABLE "${HIP_ROOT_DIR}/bin/hipcc")
endforeach()

if(NOT TARGET hip::host)
  foreach(_hip_target IN ITEMS amdhip64 host device)
    add_library(hip::${_hip_target} INTERFACE IMPORTED)
    set_target_properties(hip::${_hip_target} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}"
      INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1
      INTERFACE_LINK_DIRECTORIES "${hip_LIB_INSTALL_DIR}"
      INTERFACE_LINK_LIBRARIES amdhip64)
  endforeach()
endif()
