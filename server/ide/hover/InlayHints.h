#ifndef TENSOR_LSP_SERVER_IDE_HOVER_INLAYHINTS_H
#define TENSOR_LSP_SERVER_IDE_HOVER_INLAYHINTS_H

#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

/// What a value folds to, or else its symbolic shape: a type or a shape behind
/// the name that defines it, and a constant at the end of that line.
struct InlayHint {
  Offset offset;
  /// Such as ": tensor<4xf32>", ": [b, 4]" or "folds to 12".
  std::string text;
  bool isType;
  /// It comes from our own folds, not from MLIR's.
  bool isOurs;
};

std::vector<InlayHint> getInlayHints(const Document &document,
                                     FindReport findReport, Range range);

} // namespace tlsp

#endif
