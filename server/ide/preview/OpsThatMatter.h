#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_OPSTHATMATTER_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_OPSTHATMATTER_H

#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

/// The focus of an excerpt in which `op` is rewritten as it is in its unit: its
/// neighbours, and the chains along which the unit's report shows a type, a
/// constant or an erasure to travel. Empty if they are very many.
std::vector<mlir::Operation *> findOpsThatMatter(mlir::Operation *op,
                                                 const UnitFacts &facts);

} // namespace tlsp

#endif
