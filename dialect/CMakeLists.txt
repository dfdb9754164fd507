set(generated ../generated/dialect/ir)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${generated})
set(LLVM_TARGET_DEFINITIONS ir/StandIn.td)
mlir_tablegen(${generated}/StandInOps.h.inc -gen-op-decls)
mlir_tablegen(${generated}/StandInOps.cpp.inc -gen-op-defs)
mlir_tablegen(${generated}/StandInDialect.h.inc -gen-dialect-decls)
mlir_tablegen(${generated}/StandInDialect.cpp.inc -gen-dialect-defs)
add_public_tablegen_target(TensorLspStandInIncGen)

tensor_lsp_layer(stablehlo MLIR LLVM)
tensor_lsp_layer(ir)
tensor_lsp_layer(evaluate)
tensor_lsp_layer(canonicalize)
tensor_lsp_layer(analysis)

add_subdirectory(example)
install(FILES analysis/folds/MemRefCasts.h COMPONENT Development
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tensor-lsp)
install(DIRECTORY example/ COMPONENT Development
  DESTINATION ${CMAKE_INSTALL_DATADIR}/tensor-lsp/example-plugin)
