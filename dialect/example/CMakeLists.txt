cmake_minimum_required(VERSION 3.25)

# On its own, it builds against an installed tensor-lsp, which finds MLIR.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(example-plugin LANGUAGES C CXX)
  find_package(TensorLsp REQUIRED)
  list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
  include(TableGen)
  include(AddLLVM)
  include(AddMLIR)
  get_target_property(headers TensorLsp::Main INTERFACE_INCLUDE_DIRECTORIES)
  include_directories(SYSTEM ${headers})
  if(NOT LLVM_ENABLE_RTTI)
    add_compile_options(-fno-rtti)
  endif()
else()
  # In the tree, the header is put where it will be once installed.
  configure_file(../analysis/folds/MemRefCasts.h tensor-lsp/MemRefCasts.h COPYONLY)
endif()

set(LLVM_TARGET_DEFINITIONS Example.td)
mlir_tablegen(ExampleOps.h.inc -gen-op-decls)
mlir_tablegen(ExampleOps.cpp.inc -gen-op-defs)
mlir_tablegen(ExampleDialect.h.inc -gen-dialect-decls)
mlir_tablegen(ExampleDialect.cpp.inc -gen-dialect-defs)
add_public_tablegen_target(ExampleIncGen)

add_library(ExamplePlugin MODULE Example.cpp)
add_dependencies(ExamplePlugin ExampleIncGen)
set_target_properties(ExamplePlugin PROPERTIES PREFIX "")
target_compile_features(ExamplePlugin PRIVATE cxx_std_17)
target_include_directories(ExamplePlugin SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
# The shared libraries, which the program that loads the plugin uses too.
target_link_libraries(ExamplePlugin PRIVATE MLIR LLVM)
