#include "dialect/canonicalize/checks/Checks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp;

constexpr unsigned maxChain = 16;

static bool contradicts(Type first, Type second) {
  if (isa<MemRefType>(first) && isa<MemRefType>(second))
    return !memref::CastOp::areCastCompatible(first, second);
  return failed(verifyCompatibleShape(first, second));
}

bool tlsp::isFailingCast(Value value) {
  Value source = value;
  for (unsigned i = 0; i < maxChain && isShapeCast(source.getDefiningOp());
       ++i) {
    source = source.getDefiningOp()->getOperand(0);
    if (i && contradicts(source.getType(), value.getType()))
      return true;
  }
  return false;
}

void tlsp::checkNewCasts(const Attempt &attempt, Faults &faults) {
  if (!attempt.root.isCast &&
      llvm::any_of(attempt.changes.made, [](Operation *op) {
        return isShapeCast(op) && isFailingCast(op->getResult(0));
      }))
    faults.push_back({Fault::Kind::WrongValue, attempt.rewrite,
                      attempt.rewrite.origin, "it adds a cast that must fail",
                      false});
}
