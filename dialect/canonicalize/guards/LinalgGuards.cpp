#include "dialect/canonicalize/guards/Guards.h"

using namespace mlir;
using namespace tlsp;

static bool extendsWithZeros(Operation *copy) {
  return llvm::any_of(copy->getRegion(0).getOps(), [](Operation &op) {
    return hasName(&op, "arith.extui") || hasName(&op, "arith.uitofp") ||
           hasName(&op, "arith.fptoui");
  });
}

const Guard guards::copyIsUnsigned = {
    "linalg.copy",
    "FoldFillWithCopy",
    Fault::Kind::WrongValue,
    "it drops cast_unsigned, so the copy converts with a sign",
    [](Operation *op) {
      return !getProducer(op->getOperand(0), "linalg.fill") &&
             extendsWithZeros(op);
    },
    [](Operation *op, PatternRewriter &rewriter) {
      Value init = getProducer(op->getOperand(1), "linalg.fill")->getOperand(1);
      rewriter.modifyOpInPlace(op, [&] { op->setOperand(1, init); });
      return success();
    }};
