#ifndef TENSOR_LSP_SERVER_MODEL_UPDATE_H
#define TENSOR_LSP_SERVER_MODEL_UPDATE_H

#include "server/model/DocumentState.h"

namespace tlsp {

/// Builds a document that has no sections yet.
void open(Document::State &state);

/// Brings the statements and their IR in step with `state.text`, which has had
/// `change`, redoing as few statements as it can.
void update(Document::State &state, Change change);

/// Builds those sections anew that the change touches, starts or ends.
void rebuildSections(Document::State &state, Change change);
/// Links and verifies what has been assembled.
void finishUpdate(Document::State &state, Pending &pending);

} // namespace tlsp

#endif
