// Which of the author's arguments an op still has after a compiler's rewrites.
// Its printing gives no place for those that stand in the op's own syntax.

#ifndef TENSOR_LSP_SERVER_COMPILER_ARGUMENTMATCH_H
#define TENSOR_LSP_SERVER_COMPILER_ARGUMENTMATCH_H

#include "server/compiler/PrintedChunk.h"

namespace tlsp {

/// For each printed argument the written one, or null where that is in doubt:
/// no name is better than another value's.
llvm::SmallVector<NameRef> matchArguments(const Document &author,
                                          llvm::ArrayRef<NameRef> written,
                                          const PrintedChunk &chunk,
                                          llvm::ArrayRef<NameRef> printed);

} // namespace tlsp

#endif
