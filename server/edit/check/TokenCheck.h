// Checks of edits that know tokens and braces, and nothing of any op. They
// share no logic with the scanner, whose faults they are there to catch.

#ifndef TENSOR_LSP_SERVER_EDIT_CHECK_TOKENCHECK_H
#define TENSOR_LSP_SERVER_EDIT_CHECK_TOKENCHECK_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace tlsp {

class Document;

/// Fails unless each name in the statements that did not parse still has the
/// definitions that it could refer to, and a function among them its signature.
llvm::Error checkUnparsedNames(const Document &document,
                               llvm::ArrayRef<TextEdit> edits);

/// Fails unless the edits change only white space, and names from the id `from`
/// to the id `to`, and leave no such name without a definition in a chunk that
/// did not all parse.
llvm::Error checkSameTokens(const Document &document,
                            llvm::ArrayRef<TextEdit> edits, uint64_t from = 0,
                            uint64_t to = 0);

} // namespace tlsp

#endif
