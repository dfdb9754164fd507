#include "dialect/canonicalize/guards/Guards.h"
#include "dialect/canonicalize/guards/SizeGuards.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

static SmallVector<OpOperand *> findCastInits(scf::ForOp loop) {
  SmallVector<OpOperand *> inits;
  for (OpOperand &init : loop.getInitArgsMutable())
    if (findMoreStaticSource(init.get()) &&
        loop.getTiedLoopResult(&init).hasOneUse())
      inits.push_back(&init);
  return inits;
}

static bool keepsShape(scf::ForOp loop, OpOperand *init) {
  auto type = cast<ShapedType>(findMoreStaticSource(init->get()).getType());
  BlockArgument argument = loop.getTiedLoopRegionIterArg(init);
  Value yielded = loop.getTiedLoopYieldedValue(argument)->get();
  return llvm::all_of(llvm::seq<unsigned>(type.getRank()), [&](unsigned i) {
    if (type.isDynamicDim(i))
      return true;
    TracedSize size = traceSize(yielded, i);
    return size == TracedSize{argument, i} ||
           size == TracedSize::of(type.getDimSize(i));
  });
}

const Guard guards::loopMayResize = {
    "scf.for",
    "ForOpTensorCastFolder",
    Fault::Kind::WrongValue,
    "it assumes that every iteration keeps the size that the cast hid",
    [](Operation *op) {
      auto loop = cast<scf::ForOp>(op);
      SmallVector<OpOperand *> inits = findCastInits(loop);
      return !inits.empty() && !keepsShape(loop, inits.front());
    },
    [](Operation *op, PatternRewriter &rewriter) {
      auto loop = cast<scf::ForOp>(op);
      auto makeCast = [](OpBuilder &builder, Location location, Type type,
                         Value source) -> Value {
        return tensor::CastOp::create(builder, location, type, source);
      };
      for (OpOperand *init : findCastInits(loop))
        if (keepsShape(loop, init)) {
          rewriter.replaceOp(loop,
                             scf::replaceAndCastForOpIterArg(
                                 rewriter, loop, *init,
                                 findMoreStaticSource(init->get()), makeCast));
          return success();
        }
      return failure();
    },
    /*onlyDoubts=*/true};

// It may show only in the last turn, which a run of a long loop never reaches.
const Guard guards::whileForwardsTwice = {
    "scf.while", "WhileMoveIfDown", Fault::Kind::WrongValue,
    "a result of the scf.if is forwarded twice, and the second copy gets the "
    "value of the else branch",
    [](Operation *op) {
      Operation &condition = op->getRegion(0).front().back();
      auto branch = dyn_cast_or_null<scf::IfOp>(condition.getPrevNode());
      return branch && llvm::any_of(branch.getResults(), [&](Value result) {
               return llvm::count(condition.getOperands(), result) > 1;
             });
    }};
