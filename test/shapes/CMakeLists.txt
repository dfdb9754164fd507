find_package(Python3 3.10 REQUIRED)
find_library(RUNNER_UTILS mlir_c_runner_utils HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_test(NAME folds-against-runner
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare_folds.py
          --tensor-lsp $<TARGET_FILE:tensor-lsp>
          --tools ${LLVM_TOOLS_BINARY_DIR} --runtime ${RUNNER_UTILS})

foreach(kind sizes values)
  add_test(NAME tosa-${kind}-against-runner
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare_tosa_${kind}.py
            --tensor-lsp $<TARGET_FILE:tensor-lsp>
            --tools ${LLVM_TOOLS_BINARY_DIR} --runtime ${RUNNER_UTILS})
  add_test(NAME jax-${kind}-against-jaxlib
    COMMAND sh -c [[test -n "$TENSOR_LSP_ORACLES" || exit 77 && exec "$TENSOR_LSP_ORACLES/python" -B "$@"]]
            - ${CMAKE_CURRENT_SOURCE_DIR}/compare_jax_${kind}.py
            --tensor-lsp $<TARGET_FILE:tensor-lsp>)
  set_tests_properties(jax-${kind}-against-jaxlib PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(TENSOR_LSP_CORPUS)
  add_test(NAME corpus-casts
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/count_casts.py
            --tensor-lsp $<TARGET_FILE:tensor-lsp>
            --tools ${LLVM_TOOLS_BINARY_DIR} ${TENSOR_LSP_CORPUS})
endif()
