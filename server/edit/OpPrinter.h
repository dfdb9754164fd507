#ifndef TENSOR_LSP_SERVER_EDIT_OPPRINTER_H
#define TENSOR_LSP_SERVER_EDIT_OPPRINTER_H

#include "mlir/IR/OperationSupport.h"
#include "server/edit/ValueSpelling.h"

namespace tlsp {

/// What the printer puts for a region that it skips.
inline constexpr llvm::StringLiteral skippedRegion = "{...}";

struct PrintOptions {
  mlir::OpPrintingFlags flags;
  /// Whether the op's own results and their `=` are printed.
  bool withResults = true;
  /// Gives what to put for an op's name; nothing to go by the printer's.
  llvm::function_ref<std::string(mlir::Operation *)> getOpName;
  /// Says which nested ops, each of one line, to leave out.
  llvm::function_ref<bool(mlir::Operation *)> isHidden;
};

/// Prints `op` without aliases or comments, in time that follows its size and
/// not that of the function around it. A value that `naming` has no name for
/// gets the printer's.
std::string printOp(mlir::Operation *op, Naming &naming,
                    const PrintOptions &options);

} // namespace tlsp

#endif
