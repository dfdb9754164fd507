// Errors in the user's names. They are built from the IR, never from the words
// of MLIR's message.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_ERRORWORDING_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_ERRORWORDING_H

#include "server/model/Document.h"

namespace tlsp {

struct ErrorWording {
  std::string message;
  /// One at each other place involved.
  std::vector<Note> notes;
};

/// Nothing if we have no better words than MLIR. It looks only at the statement
/// and at the definitions of its names.
std::optional<ErrorWording> reword(const Document &document,
                                   const Problem &problem);

/// For a linalg op that MLIR's verifier rejects.
std::optional<ErrorWording> rewordLinalg(const Document &document,
                                         Statement &statement);

/// "%a is tensor<4xf32>", at its definition.
void noteDefinition(const Document &document, mlir::Value value,
                    ErrorWording &wording);
/// "1 value", "2 values".
std::string countOf(size_t count, llvm::StringRef noun);

} // namespace tlsp

#endif
