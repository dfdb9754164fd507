find_package(MLIR CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR
    "tensor-lsp needs MLIR 22.1 and found none. Install it (on Debian: "
    "libmlir-22-dev, mlir-22-tools and llvm-22-dev), or pass "
    "-DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()
if(NOT LLVM_PACKAGE_VERSION MATCHES "^22\\.1")
  message(FATAL_ERROR
    "tensor-lsp needs MLIR 22.1, but ${MLIR_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Pass -DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR
    "tensor-lsp needs MLIR and LLVM as shared libraries, so that dialect "
    "plugins share them. Build LLVM with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
