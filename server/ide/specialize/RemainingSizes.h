#ifndef TENSOR_LSP_SERVER_IDE_SPECIALIZE_REMAININGSIZES_H
#define TENSOR_LSP_SERVER_IDE_SPECIALIZE_REMAININGSIZES_H

#include "server/lint/Linter.h"

namespace tlsp {

bool hasDynamicSizes(mlir::Operation *function);

/// One note for each reason why a `?` is left in the functions that start at
/// these offsets, all of one section.
std::vector<Note> explainRemainingSizes(Linter &linter,
                                        llvm::ArrayRef<Offset> functions);

} // namespace tlsp

#endif
