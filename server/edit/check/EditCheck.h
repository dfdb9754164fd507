#ifndef TENSOR_LSP_SERVER_EDIT_CHECK_EDITCHECK_H
#define TENSOR_LSP_SERVER_EDIT_CHECK_EDITCHECK_H

#include "server/edit/TextEdits.h"
#include "llvm/Support/Error.h"

namespace tlsp {

class Document;
class Draft;

/// `after` is a fresh reading of the edited text, or of a part of it. It must
/// keep the comments of `oldText`, have no new error, and hold the drafts.
llvm::Error checkReading(const Document &before, llvm::StringRef oldText,
                         Document &after, const OffsetMap &offsets,
                         llvm::ArrayRef<const Draft *> drafts);

} // namespace tlsp

#endif
