// The edits that findings and canonicalization lead to.

#ifndef TENSOR_LSP_SERVER_FIX_FIXES_H
#define TENSOR_LSP_SERVER_FIX_FIXES_H

#include "server/lint/Linter.h"

namespace tlsp {

class FixContext;

/// Many changes at once, each checked.
struct Rewritten {
  /// Sorted and apart.
  std::vector<TextEdit> edits;
  /// What was not done or not checked, and why.
  std::vector<Note> leftOut;
  /// For `fixAll`: the number of findings fixed.
  unsigned fixed = 0;
  /// For `canonicalize`: the number of steps made without a check of values.
  unsigned unchecked = 0;
  /// The functions without errors that we gave up on.
  unsigned unitsLeftOut = 0;
};

void listFields(auto &archive, Rewritten &x) {
  archive(x.edits, x.leftOut, x.fixed, x.unchecked, x.unitsLeftOut);
}

/// The edits of one of the fixes of a finding that is ready to show. Without
/// `check` they skip `checkEdits`, whose time follows the file's size: that
/// is for reports that list every fix, never for edits that get applied.
llvm::Expected<std::vector<TextEdit>> computeFix(Linter &linter,
                                                 const Finding &finding,
                                                 const Fix &fix,
                                                 bool check = true);
/// The draft of `Custom` fixes of one rule.
llvm::Expected<Draft> rewriteWatched(const Linter &linter, const Rule &rule,
                                     FixContext &context,
                                     llvm::ArrayRef<const Fix *> fixes);

/// Makes the fixes that `checkAll` lists, and repeats until none is left. A lit
/// test changes only with `unsafeFixes`.
Rewritten fixAll(Linter &linter, bool unsafeFixes = false);

Rewritten canonicalize(Linter &linter);
/// Canonicalizes the ops in `range`, and of a body only the part that is in
/// it: pass a statement's range for an op or a unit.
Rewritten canonicalize(Linter &linter, Range range);

} // namespace tlsp

#endif
