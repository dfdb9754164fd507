find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_test(NAME stablehlo-jaxlib WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND sh -c [[test -n "$TENSOR_LSP_ORACLES" || exit 77; "$TENSOR_LSP_ORACLES/python" "$@"]]
          sh -B against_jaxlib.py --count 400 --tensor-lsp $<TARGET_FILE:tensor-lsp>)
set_tests_properties(stablehlo-jaxlib PROPERTIES SKIP_RETURN_CODE 77)

if(TENSOR_LSP_CORPUS)
  add_test(NAME corpus-stablehlo WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND Python3::Interpreter -B upstream_tests.py ${TENSOR_LSP_CORPUS}/stablehlo
            --tensor-lsp $<TARGET_FILE:tensor-lsp>)
endif()
