// What would be right at the cursor, in a statement that is being typed.

#ifndef TENSOR_LSP_SERVER_IDE_WANTED_H
#define TENSOR_LSP_SERVER_IDE_WANTED_H

#include "server/ide/Cursor.h"

namespace tlsp {

struct Wanted {
  /// False if MLIR's parser did not get as far as the cursor.
  bool isKnown = false;
  bool value = false, type = false, attribute = false;
  std::vector<std::string> keywords;
};

/// Runs MLIR's parser on the cursor's statement, up to the word.
Wanted askParser(const Document &document, const Cursor &cursor);

/// The values of known type that the colon before the cursor gives types to.
llvm::SmallVector<mlir::Value> findOperandsBeforeColon(const Document &document,
                                                       const Cursor &cursor);

/// Which types suit an operand at the cursor.
class OperandFit {
public:
  OperandFit(const Document &document, const Cursor &cursor);

  bool accepts(mlir::Type type) const;

private:
  /// The type itself, if the text or the op's surroundings settle it.
  mlir::Type exact;
  /// Otherwise what the op's definition says, such as "floating-point-like".
  llvm::StringRef constraint;
};

} // namespace tlsp

#endif
