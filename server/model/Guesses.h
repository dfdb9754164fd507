// What the text of a statement that MLIR cannot parse seems to say, by the
// habits that dialects share.

#ifndef TENSOR_LSP_SERVER_MODEL_GUESSES_H
#define TENSOR_LSP_SERVER_MODEL_GUESSES_H

#include "server/text/OwnTokens.h"

namespace tlsp {

class Guesses {
public:
  /// `text` is the statement's.
  Guesses(const Statement &statement, llvm::StringRef text)
      : statement(statement), tokens(getOwnTokens(statement, text)) {}

  /// Whether the name is a region's argument even if it is defined outside too.
  bool shadows(const Name &name) const;
  /// The type after `name:`; empty if there is none.
  Range findArgumentType(const Name &name) const;
  /// One range for each result, or none.
  llvm::SmallVector<Range> findResultTypes(unsigned results) const;

private:
  size_t find(const Name &name) const;
  /// The tokens of the type that starts at `index`, which moves behind them.
  Range takeType(size_t &index) const;
  bool is(size_t index, char punctuation) const {
    return index < tokens.size() && tokens[index].is(punctuation);
  }

  const Statement &statement;
  llvm::SmallVector<OwnToken, 32> tokens;
};

} // namespace tlsp

#endif
