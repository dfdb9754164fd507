// The edits that a user asks for by a command, with words for what they do.

#ifndef TENSOR_LSP_SERVER_IDE_SCOPEDEDIT_H
#define TENSOR_LSP_SERVER_IDE_SCOPEDEDIT_H

#include "server/fix/Fixes.h"
#include <optional>

namespace tlsp {

/// How much to canonicalize, or the safe fixes of the file.
enum class EditScope : uint8_t { Op, Selection, Function, File, Fixes };

std::optional<EditScope> parseEditScope(llvm::StringRef name);

struct ScopedEdit : Rewritten {
  /// Such as "Canonicalized @f", "Fixed 3 findings" or "Nothing to
  /// canonicalize in the selection".
  std::string summary;
};

/// `range` is the cursor or the selection. A selection counts in whole lines,
/// and as a function it stands for each one that it reaches into.
llvm::Expected<ScopedEdit> computeScopedEdit(Linter &linter, EditScope scope,
                                             Range range);

/// The function at `offset`, or else whatever is analysed as one there.
llvm::Expected<Statement *> findFunctionAt(const Document &document,
                                           Offset offset);

} // namespace tlsp

#endif
