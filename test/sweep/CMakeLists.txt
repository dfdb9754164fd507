find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(TENSOR_LSP_CORPUS "" CACHE PATH "A directory of .mlir files to sweep")

add_executable(verdicts Verdicts.cpp)
target_link_libraries(verdicts PRIVATE tlsp-dialect-analysis)

set(sweep ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/sweep.py
  --tensor-lsp $<TARGET_FILE:tensor-lsp>
  --mlir-opt ${LLVM_TOOLS_BINARY_DIR}/mlir-opt)
add_test(NAME sweep-self
  COMMAND ${Python3_EXECUTABLE} -B -m unittest -q test_sweep
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(cases ${PROJECT_SOURCE_DIR}/test/cases)
add_test(NAME sweep-cases
  COMMAND ${sweep} ${cases}/folds ${cases}/missed-cast ${cases}/drops-attribute
  ${cases}/wrong-fix/asserting-cast.mlir ${cases}/wrong-fix/fix-cascades.mlir
  ${cases}/wrong-fix/static-shape-erased.mlir)
if(TENSOR_LSP_CORPUS)
  add_test(NAME sweep-corpus
    COMMAND ${sweep} --fixes-up-to 100000 ${TENSOR_LSP_CORPUS})
  set_tests_properties(sweep-corpus PROPERTIES TIMEOUT 3600)
endif()
