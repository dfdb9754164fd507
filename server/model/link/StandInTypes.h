#ifndef TENSOR_LSP_SERVER_MODEL_LINK_STANDINTYPES_H
#define TENSOR_LSP_SERVER_MODEL_LINK_STANDINTYPES_H

#include "server/model/DocumentState.h"

namespace tlsp {

class SyntaxGuesses;

/// Parses a type in the text of a statement that did not parse as a whole. For
/// a malformed tensor, memref or vector, `error` is set.
mlir::Type parseWrittenType(Document::State &state, Statement &statement,
                            Range range, std::string *error = nullptr);

/// The type that an op has written for this use; null if we know of none.
mlir::Type getDemandedType(mlir::OpOperand &use);

/// The best guess at the type of a value for which `isTypeGuessed` holds: what
/// an unknown op spells for it among the types of all its operands and results,
/// or else the value's own. It is for hovers alone.
mlir::Type guessType(const Document &document, mlir::Value value);

/// Whether the name is surely an argument: `op @function(%name: type) {`.
bool isFunctionArgument(Document::State &state, Statement &statement,
                        const Name &name,
                        const SyntaxGuesses *guesses = nullptr);

/// Gives each value of a statement that did not parse the type in a function's
/// header, or the one that its first parsed user demands, or else the one that
/// the text suggests. Calls back for each use that demands another.
void retype(Document::State &state, Pending &pending, Statement &statement,
            llvm::function_ref<void(mlir::OpOperand &)> onMismatch);

} // namespace tlsp

#endif
