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

# tensor_lsp_layer(<name> [<target>...])
# A static library of the source files below the directory <name>. It links the
# layer declared before it, and test/layout lets it include no later one.
function(tensor_lsp_layer name)
  get_filename_component(parent ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target tlsp-${parent}-${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  get_property(layers GLOBAL PROPERTY TENSOR_LSP_LAYERS)
  if(layers)
    list(GET layers 0 first)
    list(GET layers -1 below)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    target_precompile_headers(${target} PRIVATE ${TENSOR_LSP_COMMON_HEADERS})
  endif()
  target_link_libraries(${target} PUBLIC ${below} ${ARGN})
  add_dependencies(${target} TensorLspStandInIncGen)
  set_property(GLOBAL APPEND PROPERTY TENSOR_LSP_LAYERS ${target})
endfunction()
