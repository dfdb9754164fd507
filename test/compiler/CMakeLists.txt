find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(name process oracles editing rewrites)
  add_test(NAME compiler-${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(compiler-${name} PROPERTIES
    ENVIRONMENT "TENSOR_LSP=$<TARGET_FILE:tensor-lsp>;MLIR_OPT=${LLVM_TOOLS_BINARY_DIR}/mlir-opt;PYTHONPATH=${PROJECT_SOURCE_DIR}/test/protocol"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
