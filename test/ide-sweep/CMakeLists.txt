find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_ide_sweep test script directory)
  add_test(NAME ${test} COMMAND Python3::Interpreter -B ${script}.py ${directory}
           --server $<TARGET_FILE:tensor-lsp> --tools ${LLVM_TOOLS_BINARY_DIR} ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

set(folds ${PROJECT_SOURCE_DIR}/test/cases/folds)
add_ide_sweep(ide-navigation navigation ${folds})
add_ide_sweep(ide-completion completion ${folds})
add_ide_sweep(ide-line-ends line_ends ${folds})
add_ide_sweep(ide-self-check self_check ${folds}/pad-casts-back.mlir)
add_ide_sweep(ide-same-ir same_ir ${folds})
add_ide_sweep(ide-file-check file_check ${folds})
add_ide_sweep(ide-dumps dumps ${CMAKE_CURRENT_SOURCE_DIR}/inputs)
add_ide_sweep(ide-failing-check failing_check ${CMAKE_CURRENT_SOURCE_DIR}/inputs)

# Samples, as in docs/features.md, keep a run within minutes.
if(TENSOR_LSP_CORPUS)
  add_ide_sweep(corpus-ide-navigation navigation ${TENSOR_LSP_CORPUS})
  add_ide_sweep(corpus-ide-completion completion ${TENSOR_LSP_CORPUS}
                --files 200 --max-bytes 20000)
  add_ide_sweep(corpus-ide-line-ends line_ends ${TENSOR_LSP_CORPUS}
                --files 200 --max-bytes 20000)
  add_ide_sweep(corpus-ide-self-check self_check ${TENSOR_LSP_CORPUS}
                --files 30 --max-bytes 2500)
  add_ide_sweep(corpus-ide-same-ir same_ir ${TENSOR_LSP_CORPUS})
  add_ide_sweep(corpus-ide-file-check file_check ${TENSOR_LSP_CORPUS})
  add_ide_sweep(corpus-ide-failing-check failing_check ${TENSOR_LSP_CORPUS})
  add_ide_sweep(corpus-ide-coverage coverage ${TENSOR_LSP_CORPUS})
endif()
