# Gives the hovers the documentation in MLIR's installed .td files, and in ours.
find_path(MLIR_TD_DIR mlir/IR/BuiltinOps.td
          PATHS ${MLIR_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
file(GLOB_RECURSE tdFiles ${MLIR_TD_DIR}/mlir/Dialect/*.td)
list(FILTER tdFiles EXCLUDE REGEX
     "(Attr|Base|Enums|Interface|Passes|Types|SPIRV[A-Za-z]+Ops)[A-Za-z]*\\.td$")
list(APPEND tdFiles ${MLIR_TD_DIR}/mlir/IR/BuiltinOps.td)
set(ownTdDir ${PROJECT_SOURCE_DIR}/dialect/stablehlo/ods)
file(GLOB ownTdFiles ${ownTdDir}/*.td)

add_executable(op-docs-gen ${PROJECT_SOURCE_DIR}/tools/op-docs/OpDocsGen.cpp)
# The archive alone: its target would bring the static LLVMSupport and its needs.
target_link_libraries(op-docs-gen PRIVATE $<TARGET_FILE:LLVMTableGen> LLVM MLIR)
set_target_properties(op-docs-gen PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(opDocs ${PROJECT_BINARY_DIR}/generated/OpDocs.inc)
add_custom_command(OUTPUT ${opDocs}
  COMMAND op-docs-gen ${opDocs} ${MLIR_TD_DIR} ${tdFiles}
          ${ownTdDir}/Stablehlo.td
  DEPENDS op-docs-gen ${tdFiles} ${ownTdFiles}
  # Ours include each other by their paths from there.
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Reading op documentation"
  VERBATIM)
target_sources(tlsp-server-ide PRIVATE ${opDocs})
