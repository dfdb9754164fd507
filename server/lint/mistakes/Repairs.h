// Quick fixes for errors. Finding one takes trial parses, so a finding gets
// them only when someone asks: never on a keystroke.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_REPAIRS_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_REPAIRS_H

#include "server/analysis/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace tlsp {

class DocumentAnalysis;

enum class RepairGoal : uint8_t {
  /// Each error gets all its repairs, to choose from.
  Offer,
  /// The repairs of all errors can be made together.
  MakeSafe,
  MakeUnsafeToo,
};

/// Whether it is an error that `addRepairs` would look at.
bool wantsRepair(const Finding &finding);

/// Puts repairs before the other fixes of the errors among `findings`. Each
/// removes its error and adds none.
void addRepairs(const DocumentAnalysis &analysis,
                llvm::MutableArrayRef<Finding> findings, RepairGoal goal);

} // namespace tlsp

#endif
