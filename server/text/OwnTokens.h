#ifndef TENSOR_LSP_SERVER_TEXT_OWNTOKENS_H
#define TENSOR_LSP_SERVER_TEXT_OWNTOKENS_H

#include "server/text/Lexer.h"
#include "server/text/Statement.h"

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

/// The index of the bracket that closes `tokens[open]`, or else the size.
size_t findCloser(llvm::ArrayRef<OwnToken> tokens, size_t open);

/// Updates the stack of open brackets for one byte of punctuation.
void trackBrackets(char c, llvm::SmallVectorImpl<char> &brackets);

} // namespace tlsp

#endif
