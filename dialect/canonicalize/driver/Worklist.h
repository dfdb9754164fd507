#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_WORKLIST_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_WORKLIST_H

#include "mlir/IR/Operation.h"
#include <vector>

namespace tlsp {

/// The ops to visit, in the order of MLIR's greedy driver: results depend on
/// it.
class Worklist {
public:
  explicit Worklist(mlir::Operation *scope) : scope(scope) {}

  /// Adds `op` and the ops around it, if they are inside the scope.
  void add(mlir::Operation *op) {
    if (!scope->isProperAncestor(op))
      return;
    for (; op != scope; op = op->getParentOp())
      if (waiting.insert(op).second)
        stack.push_back(op);
  }

  /// Adds the producers that lose their last use but one, or their last.
  void addProducers(mlir::Operation *erased) {
    for (mlir::Value operand : erased->getOperands())
      if (operand && operand.getDefiningOp() && hasFewUsers(operand, erased))
        add(operand.getDefiningOp());
  }

  void remove(mlir::Operation *op) { waiting.erase(op); }
  void reverse() { std::reverse(stack.begin(), stack.end()); }

  /// Null when there is none left.
  mlir::Operation *pop() {
    while (!stack.empty()) {
      mlir::Operation *op = stack.back();
      stack.pop_back();
      if (waiting.erase(op))
        return op;
    }
    return nullptr;
  }

private:
  static bool hasFewUsers(mlir::Value value, mlir::Operation *besides) {
    mlir::Operation *other = nullptr;
    for (mlir::Operation *user : value.getUsers()) {
      if (user == besides || user == other)
        continue;
      if (other)
        return false;
      other = user;
    }
    return true;
  }

  mlir::Operation *scope;
  /// It keeps removed ops. A new op at the same address lies above its ghost.
  std::vector<mlir::Operation *> stack;
  llvm::DenseSet<mlir::Operation *> waiting;
};

} // namespace tlsp

#endif
