// What would be right at the cursor, in a statement that is being typed.

#ifndef TENSOR_LSP_SERVER_IDE_COMPLETION_COMPLETIONCONTEXT_H
#define TENSOR_LSP_SERVER_IDE_COMPLETION_COMPLETIONCONTEXT_H

#include "server/ide/completion/Cursor.h"
#include "llvm/ADT/StringSet.h"

namespace tlsp {

struct CompletionContext {
  /// False if MLIR's parser did not get as far as the cursor.
  bool isKnown = false;
  bool value = false, type = false, attribute = false;
  std::vector<std::string> keywords;
  /// Those of the `trials` that the parser rejects.
  llvm::StringSet<> rejected;
};

/// Runs MLIR's parser on the cursor's statement, up to the word, and then with
/// each of `trials` in the word's place.
CompletionContext askParser(const Document &document, const Cursor &cursor,
                            llvm::ArrayRef<std::string> trials = {});

/// For where the parser cannot tell, as in an op of an unknown dialect.
CompletionContext guessContext(const Cursor &cursor);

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
