find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(cases ${PROJECT_SOURCE_DIR}/test/cases)
set(disguises_count 2000)
set(mistakes_count 2000)
# A share of missed errors needs more, to stand clear of chance.
set(mutants_count 8000)
foreach(sweep disguises mistakes mutants)
  set(command ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${sweep}.py
    --tensor-lsp $<TARGET_FILE:tensor-lsp> --llvm ${LLVM_TOOLS_BINARY_DIR}/..)
  add_test(NAME ${sweep} COMMAND ${command} --count 400
    ${cases}/folds ${cases}/missed-cast ${cases}/drops-attribute)
  if(TENSOR_LSP_CORPUS)
    add_test(NAME corpus-${sweep} COMMAND ${command} --count ${${sweep}_count}
      ${TENSOR_LSP_CORPUS})
  endif()
endforeach()
