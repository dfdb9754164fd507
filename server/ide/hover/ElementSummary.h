// What a reader wants to know of many numbers.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_ELEMENTSUMMARY_H
#define TENSOR_LSP_SERVER_IDE_HOVER_ELEMENTSUMMARY_H

#include "mlir/IR/BuiltinTypes.h"
#include "server/ide/hover/Markup.h"

namespace tlsp {

/// The first elements, the least, the greatest, and how many are NaN or
/// infinite. `bytes` are as MLIR stores them. Empty if the elements are not
/// numbers.
std::string summarizeElements(mlir::ShapedType type, llvm::StringRef bytes,
                              Markup markup, bool mayBeSplat = true);

} // namespace tlsp

#endif
