#ifndef TENSOR_LSP_SERVER_EDIT_CHECK_EXCERPTCHECK_H
#define TENSOR_LSP_SERVER_EDIT_CHECK_EXCERPTCHECK_H

#include "server/edit/TextEdits.h"

namespace tlsp {

class Document;
class Draft;

/// Makes the checks of `checkEdits` on the edited statements with their
/// definitions and users, for a few edits inside the units of a large section.
/// False is no verdict: `checkEdits` then has to give it.
bool passesInExcerpt(Document &document, llvm::ArrayRef<TextEdit> edits,
                     const Draft &draft);

} // namespace tlsp

#endif
