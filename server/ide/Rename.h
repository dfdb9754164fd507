#ifndef TENSOR_LSP_SERVER_IDE_RENAME_H
#define TENSOR_LSP_SERVER_IDE_RENAME_H

#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// The part of the name at `offset` that a rename changes, with its sigil.
std::optional<Range> prepareRename(const Document &document, Offset offset);

/// `newName` may lack the sigil. It is an error if it is no valid name, or
/// would clash with another, or if we cannot be sure of every mention.
llvm::Expected<std::vector<TextEdit>>
rename(const Document &document, Offset offset, llvm::StringRef newName);

} // namespace tlsp

#endif
