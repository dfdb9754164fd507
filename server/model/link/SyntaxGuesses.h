// What the text of a statement that MLIR cannot parse seems to say, by the
// habits that dialects share. Navigation and hovers use all of it; findings and
// edits only what says that it is sure or errs on the safe side.

#ifndef TENSOR_LSP_SERVER_MODEL_LINK_SYNTAXGUESSES_H
#define TENSOR_LSP_SERVER_MODEL_LINK_SYNTAXGUESSES_H

#include "server/model/scan/OwnTokens.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

class SyntaxGuesses {
public:
  /// `text` is the statement's.
  SyntaxGuesses(const Statement &statement, llvm::StringRef text)
      : statement(statement), tokens(getOwnTokens(statement, text)) {}

  /// Whether the name is a region's argument even if it is defined outside too.
  bool shadows(const Name &name) const;
  /// Whether the op's own text may define the name, though no body follows it.
  /// This errs on the side of yes.
  bool mayDefine(const Name &name) const;
  /// Whether it stands in `<...>`, where a dialect may read anything.
  bool isInAngles(const Name &name) const;
  /// Whether it is `%name: type` in the list of `op @function(...)`.
  bool isFunctionArgument(const Name &name) const;
  /// For `dialect.return %a, %b : type, type`: one type for each name.
  llvm::SmallVector<Range> findReturnedTypes() const;
  /// For `op @function(...) -> (type, type)`; none if it has any other form.
  llvm::SmallVector<Range> findFunctionResultTypes() const;
  /// The type after `name:`; empty if there is none.
  Range findArgumentType(const Name &name) const;
  /// One range for each result, or none.
  llvm::SmallVector<Range> findResultTypes(unsigned results) const;
  struct SpelledTypes {
    llvm::SmallVector<std::pair<const Name *, Range>> operands;
    llvm::SmallVector<Range> results;
  };
  /// For `%a, %b : A, B -> C` or `: (A, B) -> C`. Empty unless the op ends with
  /// that, and has operands, and a type for each of them and of its results.
  /// This is sure.
  SpelledTypes findSpelledTypes() const;

private:
  size_t find(const Name &name) const;
  /// The innermost bracket around the token; the size if there is none.
  size_t findOpener(size_t index) const;
  bool isParameter(size_t index) const;
  void findDefinable() const;
  /// The tokens of the type that starts at `index`, which moves behind them.
  Range takeType(size_t &index) const;
  bool is(size_t index, char punctuation) const {
    return index < tokens.size() && tokens[index].is(punctuation);
  }

  const Statement &statement;
  llvm::SmallVector<OwnToken, 32> tokens;
  /// For each token; made when first asked for.
  mutable llvm::SmallVector<size_t, 0> openers;
  mutable std::optional<llvm::DenseSet<uint64_t>> definable;
};

} // namespace tlsp

#endif
