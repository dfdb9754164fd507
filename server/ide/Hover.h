#ifndef TENSOR_LSP_SERVER_IDE_HOVER_H
#define TENSOR_LSP_SERVER_IDE_HOVER_H

#include "server/ide/Facts.h"

namespace tlsp {

struct Hover {
  Range range;
  std::string markdown;
};

/// It rewrites nothing: what folds comes from the unit's report.
std::optional<Hover> getHover(const Document &document, FindReport findReport,
                              Offset offset);

} // namespace tlsp

#endif
