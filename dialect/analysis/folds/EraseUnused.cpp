#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

void tlsp::eraseUnused(ArrayRef<Operation *> ops, Draft &draft) {
  IRRewriter rewriter(draft.getRoot()->getContext(), draft.getListener());
  SetVector<Operation *> suspects(ops.begin(), ops.end());
  while (!suspects.empty()) {
    Operation *op = suspects.pop_back_val();
    if (!op || isShapeCast(op) || op->getNumRegions() ||
        !isMemoryEffectFree(op) || !op->use_empty() ||
        !op->getDiscardableAttrDictionary().empty())
      continue;
    for (Value operand : op->getOperands())
      suspects.insert(operand.getDefiningOp());
    rewriter.eraseOp(op);
  }
}
