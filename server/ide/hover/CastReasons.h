// Why a cast folds or survives, use by use.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_CASTREASONS_H
#define TENSOR_LSP_SERVER_IDE_HOVER_CASTREASONS_H

#include "server/ide/hover/Markup.h"
#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

/// A sentence for each of the first uses, at the user's name.
/// `fact` is of the cast's result.
std::vector<Note> explainCast(const Document &document, const Statement &unit,
                              mlir::Operation *cast, const ValueFact &fact,
                              Markup markup);

/// Whether any use keeps the cast alive.
bool survives(const ValueFact &fact);

} // namespace tlsp

#endif
