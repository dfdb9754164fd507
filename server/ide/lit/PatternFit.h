// Changes as little of a FileCheck pattern as makes it match a line of output.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_PATTERNFIT_H
#define TENSOR_LSP_SERVER_IDE_LIT_PATTERNFIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>

namespace tlsp {

class PatternFit {
public:
  /// The values of the variables that the pattern may use.
  using Variables = std::map<std::string, llvm::StringRef, std::less<>>;

  PatternFit(llvm::StringRef pattern, bool isLiteral, Variables variables);

  struct Alignment {
    llvm::StringRef line;
    int distance;
    size_t sharedBytes;
    /// For each piece of the pattern, the part of the line that it keeps; null
    /// if it does not fit.
    std::vector<llvm::StringRef> parts;
    /// All that the pattern is about.
    llvm::StringRef span;
  };
  /// The few lines that are most like the pattern, the likest and then the
  /// earliest first.
  std::vector<Alignment>
  findNearest(llvm::ArrayRef<llvm::StringRef> lines) const;
  /// Whether more of the pattern's text fits than does not.
  bool isClose(const Alignment &alignment) const {
    return 2 * alignment.sharedBytes >= literal.size();
  }

  /// Each is surer to match than the one before.
  enum class Style { Faithful, LooseRegexes, Spelt };
  std::string write(const Alignment &alignment, Style style) const;

private:
  /// A word, a mark, a variable whose value is known, or else what matches any
  /// text.
  struct Piece {
    llvm::StringRef source, value;
    bool isWild = false;
    /// The variable that it defines.
    llvm::StringRef defined;
  };

  Alignment align(llvm::StringRef line) const;
  std::string writeNew(llvm::StringRef text, Style style) const;

  bool isLiteral;
  Variables variables;
  std::vector<Piece> pieces;
  /// The text of the pieces that are not wild.
  std::string literal;
};

} // namespace tlsp

#endif
