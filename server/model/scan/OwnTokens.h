#ifndef TENSOR_LSP_SERVER_MODEL_SCAN_OWNTOKENS_H
#define TENSOR_LSP_SERVER_MODEL_SCAN_OWNTOKENS_H

#include "server/model/Statement.h"
#include "server/syntax/Brackets.h"

namespace tlsp {

struct OwnToken : Token {
  /// The brackets open around it. A bracket is outside of itself.
  unsigned depth;
};

/// The code of a statement outside its bodies. `text` is the statement's, and
/// offsets count from its start.
llvm::SmallVector<OwnToken, 32> getOwnTokens(const Statement &statement,
                                             llvm::StringRef text);

/// The same, for a part of that text.
llvm::SmallVector<OwnToken, 32> getOwnTokens(const Statement &statement,
                                             llvm::StringRef text, Range part);

} // namespace tlsp

#endif
