#ifndef TENSOR_LSP_SERVER_IDE_HOVER_H
#define TENSOR_LSP_SERVER_IDE_HOVER_H

#include "server/ide/Facts.h"
#include "server/ide/Markup.h"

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
