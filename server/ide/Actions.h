// The code actions that do not come from a finding.

#ifndef TENSOR_LSP_SERVER_IDE_ACTIONS_H
#define TENSOR_LSP_SERVER_IDE_ACTIONS_H

#include "server/text/Range.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace tlsp {

class Linter;

struct IdeAction {
  std::string title;
  /// A code action kind of LSP.
  llvm::StringRef kind;
  /// For `computeIdeAction`, while the text stays the same. An action without
  /// one shows the trace of the op at `offset`.
  std::string id;
  Offset offset = 0;
};

/// Takes time that follows the op at the start of `range`, not its function.
std::vector<IdeAction> listIdeActions(Linter &linter, Range range);

/// It may run passes.
llvm::Expected<std::vector<TextEdit>> computeIdeAction(Linter &linter,
                                                       llvm::StringRef id);

} // namespace tlsp

#endif
