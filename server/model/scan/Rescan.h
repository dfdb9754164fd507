#ifndef TENSOR_LSP_SERVER_MODEL_SCAN_RESCAN_H
#define TENSOR_LSP_SERVER_MODEL_SCAN_RESCAN_H

#include "server/model/DocumentState.h"

namespace tlsp {

/// The statements `first..last` of `body` have become `fresh`.
struct Splice {
  Body *body;
  size_t first, last;
  Statements fresh;
};

/// Scans around a change that lies inside the section's body. The statements
/// still have the offsets of the old text.
Splice rescan(Document::State &state, Statement &section, Change change);

/// Scans an unchanged statement again, so that it can be parsed again. Fails if
/// it cannot be replaced alone.
std::optional<Splice> rescanAlone(Document::State &state, Statement &statement);

} // namespace tlsp

#endif
