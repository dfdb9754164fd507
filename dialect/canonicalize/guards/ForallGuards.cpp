#include "dialect/canonicalize/guards/Guards.h"
#include "dialect/canonicalize/guards/SizeGuards.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

static LogicalResult foldCastsIntoForall(Operation *op,
                                         PatternRewriter &rewriter) {
  auto loop = cast<scf::ForallOp>(rewriter.cloneWithoutRegions(*op));
  rewriter.inlineRegionBefore(op->getRegion(0), loop.getRegion(),
                              loop.getRegion().end());
  SmallVector<Value> results(loop.getResults());
  for (auto [output, argument, result] :
       llvm::zip(loop.getOutputsMutable(), loop.getRegionOutArgs(), results)) {
    Value source = findMoreStaticSource(output.get());
    if (!source)
      continue;
    Type oldType = result.getType();
    output.set(source);
    Value(argument).setType(source.getType());
    result.setType(source.getType());
    rewriter.setInsertionPointToStart(loop.getBody());
    auto inner =
        tensor::CastOp::create(rewriter, op->getLoc(), oldType, argument);
    rewriter.replaceUsesWithIf(argument, inner, [&](OpOperand &use) {
      auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(use.getOwner());
      return use.getOwner() != inner &&
             !(insert && use == insert.getDestMutable());
    });
    rewriter.setInsertionPoint(op);
    result = tensor::CastOp::create(rewriter, op->getLoc(), oldType, result);
  }
  rewriter.replaceOp(op, results);
  return success();
}

/// Upstream takes the n-th insertion to be the one into the n-th output.
static bool insertsOutOfOrder(Operation *op) {
  auto loop = cast<scf::ForallOp>(op);
  if (!isa<scf::InParallelOp>(loop.getBody()->back()))
    return false;
  ArrayRef<BlockArgument> outputs = loop.getRegionOutArgs();
  for (auto [i, inner] : llvm::enumerate(loop.getTerminator().getYieldingOps()))
    if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(inner);
        insert && (i >= outputs.size() || insert.getDest() != outputs[i]))
      return true;
  return false;
}

constexpr StringLiteral mixesUpOutputs =
    "it sends the n-th insertion to the n-th output, whatever its destination";

const Guard guards::forallCastMixesUpOutputs = {
    "scf.forall",
    "FoldTensorCastOfOutputIntoForallOp",
    Fault::Kind::WrongValue,
    mixesUpOutputs,
    insertsOutOfOrder,
    foldCastsIntoForall};

static bool runsOnce(scf::ForallOp loop) {
  auto lowers = getConstantIntValues(loop.getMixedLowerBound());
  auto uppers = getConstantIntValues(loop.getMixedUpperBound());
  auto steps = getConstantIntValues(loop.getMixedStep());
  return lowers && uppers && steps &&
         llvm::all_of(llvm::zip(*lowers, *uppers, *steps), [](auto bounds) {
           auto [lower, upper, step] = bounds;
           return lower < upper && uint64_t(upper) - lower <= uint64_t(step);
         });
}

static LogicalResult inlineForall(Operation *op, PatternRewriter &rewriter) {
  auto loop = cast<scf::ForallOp>(op);
  scf::InParallelOp terminator = loop.getTerminator();
  SmallVector<Value> results(loop.getOutputs());
  SmallVector<Value> arguments = loop.getLowerBound(rewriter);
  arguments.append(results);
  rewriter.setInsertionPoint(terminator);
  for (auto insert :
       terminator.getRegion().getOps<tensor::ParallelInsertSliceOp>()) {
    Value &result =
        results[cast<BlockArgument>(insert.getDest()).getArgNumber() -
                loop.getRank()];
    result = tensor::InsertSliceOp::create(
        rewriter, insert.getLoc(), insert.getSource(), result,
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides());
  }
  rewriter.eraseOp(terminator);
  rewriter.inlineBlockBefore(loop.getBody(), loop, arguments);
  rewriter.replaceOp(loop, results);
  return success();
}

const Guard guards::forallInliningMixesUpOutputs = {
    "scf.forall",
    "ForallOpSingleOrZeroIterationDimsFolder",
    Fault::Kind::WrongValue,
    mixesUpOutputs,
    [](Operation *op) {
      auto loop = cast<scf::ForallOp>(op);
      return op->getNumResults() && runsOnce(loop) &&
             isa<scf::InParallelOp>(loop.getBody()->back()) &&
             (insertsOutOfOrder(op) ||
              !llvm::hasNItems(loop.getTerminator().getYieldingOps(),
                               op->getNumResults()));
    },
    inlineForall};
