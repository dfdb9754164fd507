#ifndef TENSOR_LSP_SERVER_IDE_HOVER_HOVER_H
#define TENSOR_LSP_SERVER_IDE_HOVER_HOVER_H

#include "server/ide/hover/Markup.h"
#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

struct Hover {
  Range range;
  std::string text;
};

/// It rewrites nothing: what folds comes from the unit's report.
std::optional<Hover> getHover(const Document &document, FindReport findReport,
                              Offset offset, Markup markup);

} // namespace tlsp

#endif
