// "Carry the new type through", for a value whose type the user has edited.

#ifndef TENSOR_LSP_SERVER_IDE_SPECIALIZE_CARRYTYPE_H
#define TENSOR_LSP_SERVER_IDE_SPECIALIZE_CARRYTYPE_H

#include "server/fix/Fixes.h"

namespace tlsp {

/// Whether a use starts there that expects another type than its value has.
bool isStaleUse(const Document &document, Offset offset);

/// Mends all such uses in the function at `offset`, and what follows from them.
llvm::Expected<Rewritten> carryNewTypes(Linter &linter, Offset offset);

} // namespace tlsp

#endif
