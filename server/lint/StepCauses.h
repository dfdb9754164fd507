// One cause gives one finding: this decides which steps of a canonicalization
// are worth reporting, and under which rule.

#ifndef TENSOR_LSP_SERVER_LINT_STEPCAUSES_H
#define TENSOR_LSP_SERVER_LINT_STEPCAUSES_H

#include "server/analysis/Losses.h"
#include "server/lint/UnitContext.h"
#include "llvm/ADT/BitVector.h"

namespace tlsp {

class RewriteSet;

/// Get it from `UnitContext::getShared`, once the ops are protected.
class StepCauses {
public:
  explicit StepCauses(UnitContext &context);

  /// `None` for the moving of constants.
  static Subject classify(const Step &step);

  /// Whether it folds a cast of the user's in its own right, and not by merging
  /// with what the fold of another cast left.
  bool foldsOwnCast(unsigned step) const { return ownCasts[step]; }
  /// Whether it, or the tidying after it, removes a protected op.
  bool hidesProtected(unsigned step) const { return hiding[step]; }

  const Loss &getLoss(unsigned step) const { return losses[step]; }
  /// Whether it, or a step that led to it, loses something of the IR.
  bool restsOnLoss(unsigned step) const { return tainted[step]; }
  /// Why it, or a step that led to it, was not checked; empty if all were.
  llvm::StringRef getWhyNotChecked(unsigned step) const { return doubts[step]; }

  /// Reports the steps of `rule` that no earlier step led to, one for each op.
  /// `word` gives a step's message and the title of its fix.
  struct Wording {
    std::string message, title;
  };
  void reportRoots(const Rule &rule,
                   llvm::function_ref<Wording(const Step &)> word);

  /// A fix that makes `goals`, with the steps that led to them if need be. It
  /// is unsafe if one of them was not checked.
  Fix describeFix(llvm::ArrayRef<unsigned> goals, std::string title) const;

private:
  void findRoots();
  bool touchesProtected(const Step &step) const;
  void findOwnCasts();
  void findHiding();

  UnitContext &context;
  llvm::ArrayRef<Step> steps;
  std::vector<Loss> losses;
  std::vector<llvm::StringRef> doubts;
  llvm::BitVector roots, ownCasts, hiding, tainted;
  /// Root steps that only make way for the fold of a cast, which speaks for
  /// them.
  llvm::BitVector claimed;
  llvm::DenseSet<mlir::Operation *> reported;
};

/// Adds every step that led to one of `rewrites`.
void addCauses(RewriteSet &rewrites, llvm::ArrayRef<Step> steps);

/// The original ops that a step rewrites or folds away.
llvm::SmallVector<mlir::Operation *> getInvolvedOps(const Step &step);

} // namespace tlsp

#endif
