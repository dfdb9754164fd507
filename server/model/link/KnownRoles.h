#ifndef TENSOR_LSP_SERVER_MODEL_LINK_KNOWNROLES_H
#define TENSOR_LSP_SERVER_MODEL_LINK_KNOWNROLES_H

#include "server/model/Document.h"

namespace tlsp {

/// Puts what the user's compiler knows of a stand-in in place of our guesses:
/// the names that are arguments of its regions, by their offsets in it, the
/// number of its operands, and the quoted name of the symbol that it defines,
/// if any. Edits stay as wary of its names as ever.
void setKnownRoles(Document &document, Statement &statement,
                   llvm::ArrayRef<Offset> arguments, unsigned operandCount,
                   llvm::StringRef symbol);

} // namespace tlsp

#endif
