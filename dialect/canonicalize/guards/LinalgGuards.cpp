#include "dialect/canonicalize/guards/Guards.h"
#include "dialect/canonicalize/guards/SizeGuards.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/SmallBitVector.h"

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

static bool reachesEveryElement(AffineMap map, ShapedType type) {
  llvm::SmallBitVector used(map.getNumDims());
  for (auto [index, size] : llvm::zip(map.getResults(), type.getShape())) {
    if (size == 1)
      continue;
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop || used[loop.getPosition()])
      return false;
    used.set(loop.getPosition());
  }
  return true;
}

const Guard guards::genericCopiesPart = {
    "linalg.generic", "EraseIdentityLinalgOp", Fault::Kind::WrongValue,
    "it takes a copy of some elements for a copy of all", [](Operation *op) {
      Block &body = op->getRegion(0).front();
      if (!llvm::hasSingleElement(body))
        return false;
      auto maps = op->getAttrOfType<ArrayAttr>("indexing_maps");
      auto writer = cast<DestinationStyleOpInterface>(op);
      for (auto [result, yielded] :
           llvm::zip(op->getResults(), body.back().getOperands())) {
        unsigned init = writer.getTiedOpOperand(result)->getOperandNumber();
        if (yielded != body.getArgument(init) &&
            !reachesEveryElement(cast<AffineMapAttr>(maps[init]).getValue(),
                                 cast<ShapedType>(result.getType())))
          return true;
      }
      return false;
    }};

const Guard guards::unpackMayTrim = {
    "linalg.unpack", "canonicalize", Fault::Kind::WrongValue,
    "it assumes that the destination is as long as what was packed",
    [](Operation *op) {
      Operation *pack = getProducer(op->getOperand(0), "linalg.pack");
      Value destination = op->getOperand(1);
      if (!pack || pack->getOperand(0).getType() != destination.getType())
        return false;
      auto tiled = op->getAttrOfType<DenseI64ArrayAttr>("inner_dims_pos");
      return llvm::any_of(tiled.asArrayRef(), [&](int64_t dimension) {
        return traceSize(pack->getOperand(0), dimension) !=
               traceSize(destination, dimension);
      });
    }};
