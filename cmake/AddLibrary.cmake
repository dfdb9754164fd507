include_directories(${PROJECT_SOURCE_DIR})
# Generated code is not ours to warn about.
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()

# tensor_lsp_library(<name> DIRS <dir>... [LINK <target>...])
# A static library of every source file below the given directories.
function(tensor_lsp_library name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINK" ${ARGN})
  list(TRANSFORM ARG_DIRS APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_DIRS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  add_dependencies(${name} TensorLspStandInIncGen)
endfunction()
