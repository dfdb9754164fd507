#ifndef TENSOR_LSP_SERVER_EDIT_CHECK_MLIRCHECK_H
#define TENSOR_LSP_SERVER_EDIT_CHECK_MLIRCHECK_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace tlsp {

class Document;

/// Fails if MLIR's own parser and verifier accept a chunk before the edits and
/// not after them. Of a chunk that they cannot read, they get the edited
/// functions that they can. With `mendsErrors`, they must have nothing against
/// an edited line either.
llvm::Error checkWithMlir(const Document &document,
                          llvm::ArrayRef<TextEdit> edits,
                          bool mendsErrors = false);

} // namespace tlsp

#endif
