// Tells whether a change of the IR keeps its values, by running the ops that it
// touched before and after it, on the same inputs.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_VALUECHECKER_H
#define TENSOR_LSP_DIALECT_EVALUATE_VALUECHECKER_H

#include "dialect/evaluate/Counterexample.h"
#include "mlir/IR/Operation.h"
#include <memory>

namespace tlsp::eval {

/// One side of a change.
struct OpGroup {
  /// Where they have effects, in the order in which they run.
  llvm::SmallVector<mlir::Operation *, 4> ops;
  /// What the rest of the IR uses, in the same order on both sides.
  llvm::SmallVector<mlir::Value, 2> results;
  /// Instead of those: a whole body, whose arguments both sides share.
  mlir::Region *body = nullptr;
  /// If set, a call runs the function that this gives, unless that is null.
  llvm::function_ref<mlir::Operation *(mlir::Operation *call)> findCallee;
};

/// The ops after it are part of the IR, which gives them their surroundings.
/// Those before it may be copies that stand nowhere.
struct IrChange {
  OpGroup before, after;
  /// The block of the IR in which it happened.
  mlir::Block *block = nullptr;
  /// The values of the IR that the copies' operands stand for.
  llvm::SmallDenseMap<mlir::Value, mlir::Value, 8> aliases{0};
  /// For each op before: the op of the IR in front of which it stood.
  llvm::SmallVector<mlir::Operation *, 4> places;
  /// If set, an input counts only if the run before reaches this op.
  mlir::Operation *root = nullptr;
  /// The sides are the same ops but for their types, so tensors can differ only
  /// in their shapes.
  bool onlyRetypes = false;
};

enum class Verdict : uint8_t { Kept, Changed, NotChecked };

struct Judgement {
  Verdict verdict = Verdict::Kept;
  /// Why it is not checked.
  std::string reason;
  /// Set if it is changed.
  std::shared_ptr<Counterexample> counterexample;
};

Judgement cannotEvaluate(mlir::Operation *op);

/// It remembers the forms that it has seen, so it may not outlive the context.
class ValueChecker {
public:
  /// Whether after refines before: it has the same values, memory and effects
  /// wherever before is defined. Both sides must verify.
  Judgement check(const IrChange &change);
  /// Likewise for two functions, whose types may differ in what is static.
  /// The inputs have the types of `after`. `setting` may have a root, and ways
  /// to find callees.
  Judgement checkFunction(mlir::Operation *before, mlir::Operation *after,
                          IrChange setting = {});
  /// Whether `op`, given these constants, has `result` as its only result.
  Judgement checkFold(mlir::Operation *op,
                      llvm::ArrayRef<mlir::Attribute> operands,
                      mlir::Attribute result);

private:
  /// Without `wholeLoops`, a difference is not confirmed on long loops.
  Judgement search(const IrChange &change, bool wholeLoops);

  /// Without counterexamples, which would name other values.
  llvm::DenseMap<uint64_t, Judgement> verdicts;
};

} // namespace tlsp::eval

#endif
