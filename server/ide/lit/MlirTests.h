// The passes and dialects that mlir-opt has for MLIR's own tests. Only the run
// of a lit test knows them.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_MLIRTESTS_H
#define TENSOR_LSP_SERVER_IDE_LIT_MLIRTESTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace tlsp {

void registerTestPasses();
void registerTestDialects(mlir::DialectRegistry &registry);

} // namespace tlsp

#endif
