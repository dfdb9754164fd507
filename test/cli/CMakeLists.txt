find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
option(TENSOR_LSP_PACKAGE_TESTS "Test the .deb, the archive and the wheel" OFF)

add_test(NAME command-line
  COMMAND ${LIT} --succinct --verbose --no-progress-bar
          -Dbuild=${PROJECT_BINARY_DIR} -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR}
          -Dcmake=${CMAKE_COMMAND} -Dcxx=${CMAKE_CXX_COMPILER}
          -Dgenerator=${CMAKE_GENERATOR}
          -Dlinked_in=$<BOOL:${TENSOR_LSP_LINK_MLIR_IN}>
          -Dpackages=$<BOOL:${TENSOR_LSP_PACKAGE_TESTS}>
          ${CMAKE_CURRENT_SOURCE_DIR})

add_library(FaultyPlugin MODULE Inputs/FaultyPlugin.cpp)
set_target_properties(FaultyPlugin PROPERTIES PREFIX "")
target_link_libraries(FaultyPlugin PRIVATE MLIR LLVM)
