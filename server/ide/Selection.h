#ifndef TENSOR_LSP_SERVER_IDE_SELECTION_H
#define TENSOR_LSP_SERVER_IDE_SELECTION_H

#include "server/model/Document.h"

namespace tlsp {

/// Ever larger ranges around `offset`: the token, its brackets, the statement,
/// the statements around that. There is at least one.
std::vector<Range> getSelectionRanges(const Document &document, Offset offset);

} // namespace tlsp

#endif
