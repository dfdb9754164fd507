// The whole program as one call, for those who link their own dialects in. It
// is installed as <tensor-lsp/Main.h>.

#ifndef TENSOR_LSP_SERVER_CLI_MAIN_H
#define TENSOR_LSP_SERVER_CLI_MAIN_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace tlsp {

/// Adds every upstream dialect to `registry`, runs the command in `argv`, and
/// gives the exit code. It forks, so the process must have one thread.
int tensorLspMain(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace tlsp

#endif
