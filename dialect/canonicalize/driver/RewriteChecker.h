#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_REWRITECHECKER_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_REWRITECHECKER_H

#include "dialect/canonicalize/driver/Vetoes.h"
#include "dialect/evaluate/ValueChecker.h"
#include <set>

namespace tlsp {

/// Judges the rewrites of one run. After a faulty one the run is lost, but goes
/// on around the damage, so that one run finds many faults.
class RewriteChecker {
public:
  RewriteChecker(Vetoes &vetoes, bool allowLosingAttributes)
      : vetoes(vetoes), allowLosingAttributes(allowLosingAttributes) {}

  /// Repairs the attempt or vetoes it. `objector` had foreseen that it is
  /// wrong. `checkValues` is called if all else about it is right.
  void judge(const Attempt &attempt, const Guard *objector,
             llvm::function_ref<eval::Judgement()> checkValues);
  void veto(Veto veto);
  void report(Fault fault);

  bool isRunLost() const { return lost; }
  bool isIrBroken() const { return !broken.empty(); }
  /// The IR is past walking.
  bool mustStop() const { return stopped; }
  bool isNearDamage(mlir::Operation *op) const {
    return quarantined.contains(op);
  }

  std::vector<Fault> faults;

private:
  void judgeErasures(const Attempt &attempt);
  void quarantine(const Attempt &attempt);

  Vetoes &vetoes;
  bool allowLosingAttributes;
  /// Its own, as it is asked about ops without those inside them.
  QuickVerifier verifier;
  bool lost = false;
  bool stopped = false;
  llvm::DenseSet<mlir::Operation *> broken, quarantined;
  /// Ops whose attributes are lost once they are erased, and who is to blame.
  llvm::DenseMap<mlir::Operation *, Veto> absorbed;
  std::set<std::tuple<mlir::Operation *, Fault::Kind, std::string>> reported;
};

} // namespace tlsp

#endif
