include_directories(${PROJECT_SOURCE_DIR})
# Generated code is not ours to warn about.
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # libstdc++ 12 calls a deprecated function of its own in std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
  # Lets ccache keep what uses a precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

# Reading these is most of the time that a file takes to compile.
set(TENSOR_LSP_COMMON_HEADERS
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/IR/Matchers.h> <mlir/IR/PatternMatch.h>
  <mlir/Interfaces/FunctionInterfaces.h>)

# tensor_lsp_library(<name> DIRS <dir>... [LINK <target>...])
# A static library of every source file below the given directories.
function(tensor_lsp_library name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINK" ${ARGN})
  list(TRANSFORM ARG_DIRS APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_DIRS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  target_precompile_headers(${name} PRIVATE ${TENSOR_LSP_COMMON_HEADERS})
  add_dependencies(${name} TensorLspStandInIncGen)
endfunction()
