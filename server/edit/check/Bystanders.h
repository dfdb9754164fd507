#ifndef TENSOR_LSP_SERVER_EDIT_CHECK_BYSTANDERS_H
#define TENSOR_LSP_SERVER_EDIT_CHECK_BYSTANDERS_H

#include "server/model/Document.h"

namespace tlsp {

/// Edits that delete the units in `scope` which need not be read again after
/// the `edits` of the `drafted` statements: those that neither change, nor use
/// a symbol that does, nor define one that is used.
std::vector<TextEdit> cutBystanders(const Document &document, Range scope,
                                    llvm::ArrayRef<TextEdit> edits,
                                    llvm::ArrayRef<Statement *> drafted);

} // namespace tlsp

#endif
