// The rewrites of the user's compiler, as edits that keep names, comments and
// layout. The compiler reads each result again, which must be the IR that it
// gave.

#ifndef TENSOR_LSP_SERVER_FIX_COMPILEREDITS_H
#define TENSOR_LSP_SERVER_FIX_COMPILEREDITS_H

#include "server/fix/Fixes.h"

namespace tlsp {

/// Canonicalizes the ops in `range`. Nothing if there is no compiler that
/// works.
std::optional<Rewritten> canonicalizeWithCompiler(Linter &linter, Range range);

/// Makes the `Compiler` fixes of the casts whose findings start at these
/// offsets. Where a cast cannot fold alone, all of its function does.
Rewritten foldCastsWithCompiler(Linter &linter, llvm::ArrayRef<Offset> casts);

} // namespace tlsp

#endif
