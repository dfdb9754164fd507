// A pattern changes the IR in place, and only afterwards is it known to have
// matched. So each op is copied at the last moment before it is touched.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_STEPRECORDER_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_STEPRECORDER_H

#include "dialect/canonicalize/driver/Attempt.h"
#include "dialect/evaluate/ValueChecker.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

namespace tlsp {

class StepRecorder {
public:
  explicit StepRecorder(const Draft &draft);
  ~StepRecorder() { forget(); }

  /// The root of the attempts to come.
  void focusOn(mlir::Operation *op);
  /// Nothing is recorded but between these two.
  void begin() {
    forget();
    root = focus;
  }
  void end() { root = nullptr; }
  /// A folder tells nobody what it does, so the op is put back from notes.
  void willFold();
  void didFold(const Snapshot &snapshot);

  void didInsert(mlir::Operation *op, bool isNew);
  /// Null stands for the root.
  void willChange(mlir::Operation *op);
  void willErase(mlir::Operation *op);
  void willReplace(mlir::Value from, mlir::Value to);

  /// Whether the attempt kept the values. A counterexample names originals.
  eval::Judgement judge(const Attempt &attempt, eval::ValueChecker &checker);

private:
  /// An op of the root's block, as it was.
  struct Copy {
    mlir::Operation *copy;
    /// Only for comparing, once it is erased.
    mlir::Operation *live;
    /// The live op in front of which it stood.
    mlir::Operation *place;
    bool isErased = false;
  };

  void forget();
  bool start();
  void copy(mlir::Operation *op);
  mlir::Value getOld(mlir::Value live);
  void addResult(mlir::Value old, mlir::Value now);
  void complete(const Attempt &attempt);
  mlir::Value getOriginal(mlir::Value value, const Attempt &attempt) const;

  const Draft &draft;
  mlir::OwningOpRef<mlir::ModuleOp> holder;
  mlir::Operation *focus = nullptr, *root = nullptr;
  /// One use of each result of the root, to find a replacement made in silence.
  llvm::SmallVector<std::pair<mlir::Operation *, unsigned>, 2> firstUses;

  bool hasStarted = false;
  /// Why the copies are not the whole change.
  llvm::StringRef gap;
  eval::IrChange change;
  llvm::SmallVector<Copy, 4> copies;
  mlir::IRMapping olds;
  /// The ops that were made, or moved out of a copied one.
  llvm::SmallSetVector<mlir::Operation *, 8> arrivals;
  /// What an operand was before a replacement.
  llvm::DenseMap<mlir::OpOperand *, mlir::Value> swapped;

  std::optional<mlir::OperationName> folded;
  llvm::SmallVector<uint64_t, 16> properties;
  mlir::Operation *previous = nullptr;
  mlir::Block *firstBlock = nullptr;
};

} // namespace tlsp

#endif
