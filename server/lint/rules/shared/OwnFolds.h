// Our share of the hints: what our own folds and shape analysis know, and
// MLIR's canonicalizer does not. Each adds to the facts for hovers too.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_SHARED_OWNFOLDS_H
#define TENSOR_LSP_SERVER_LINT_RULES_SHARED_OWNFOLDS_H

#include "server/lint/UnitContext.h"

namespace tlsp {

void reportOwnConstants(UnitContext &context);
llvm::Expected<Draft> writeOwnConstants(FixContext &context,
                                        llvm::ArrayRef<const Fix *> fixes);

void reportOwnShapes(UnitContext &context);
llvm::Expected<Draft> writeOwnShapes(FixContext &context,
                                     llvm::ArrayRef<const Fix *> fixes);

/// The findings of `needless-cast`, `static-shape` or `foldable-op` on single
/// StableHLO ops. Of mixed fixes, `writeHloFolds` makes only these.
void reportHloFolds(UnitContext &context, const Rule &rule);
bool isHloFold(const Fix *fix);
llvm::Expected<Draft> writeHloFolds(FixContext &context,
                                    llvm::ArrayRef<const Fix *> fixes);

} // namespace tlsp

#endif
