// What the rules that rest on our own shape analysis share.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_SHARED_UNITSHAPES_H
#define TENSOR_LSP_SERVER_LINT_RULES_SHARED_UNITSHAPES_H

#include "dialect/analysis/shapes/PlanVerdict.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "server/lint/UnitContext.h"

namespace tlsp {

/// Finds callees and callers by the names in the text, so it sees those in
/// stand-ins too, and never walks the module.
class DocumentSymbols : public Symbols {
public:
  /// For a `UnitContext` or a `FixContext`.
  template <typename Context>
  explicit DocumentSymbols(Context &context)
      : linter(context.linter), document(context.document),
        readOtherUnits(
            [&context](uint64_t symbol) { context.readOtherUnits(symbol); }) {
    subject = context.unit.op;
  }
  /// For a section that is under a `SoundView` already.
  DocumentSymbols(const Document &document, const Linter *linter)
      : linter(linter), document(document), readOtherUnits([](uint64_t) {}) {}

  mlir::Operation *findCallee(mlir::CallOpInterface call) override;
  std::optional<llvm::SmallVector<mlir::Operation *>>
  findUsers(mlir::Operation *function) override;
  std::string getUnknownName(mlir::Operation *op) override;

private:
  bool isInBrokenUnit(const Statement &statement) const;

  const Linter *linter;
  const Document &document;
  std::function<void(uint64_t)> readOtherUnits;
};

/// Get it from `UnitContext::getShared`.
struct UnitShapes {
  explicit UnitShapes(UnitContext &context);

  DocumentSymbols symbols;
  ShapeAnalysis analysis;
  /// The values that a `needless-cast` speaks for.
  llvm::DenseSet<mlir::Value> planned;
  eval::ValueChecker checker;
};

/// "dim 0 of %a", "the rank of %a" or "%n", with `quote` around the name.
std::string nameQuantity(const UnitContext &context, Quantity quantity,
                         llvm::StringRef quote = "");
/// "dim 0", "the rank", "stride 1".
std::string nameComponent(Quantity quantity);

/// Plans anew for the ops that `fixes` name, and makes those plans in a draft.
using Planner = llvm::function_ref<std::vector<CastPlan>(
    ShapeAnalysis &, llvm::ArrayRef<mlir::Operation *>)>;
llvm::Expected<Draft> draftPlans(FixContext &context,
                                 llvm::ArrayRef<const Fix *> fixes,
                                 Planner planner,
                                 mlir::Operation *opened = nullptr);

/// A fix that hands `op` to its rule's `rewrite`, with the size of its plan.
/// There is none if the plan changes a value, and it is unsafe if that could
/// not be checked.
std::optional<Fix> describePlan(UnitContext &context, const CastPlan &plan,
                                mlir::Operation *op, std::string title);

} // namespace tlsp

#endif
