#include "dialect/canonicalize/guards/SizeGuards.h"
#include "dialect/canonicalize/guards/Guard.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace tlsp;

constexpr unsigned maxDepth = 2000;

/// An operand that has the shape of `result`.
static Value findSameShape(OpResult result) {
  Operation *op = result.getOwner();
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.getTiedOpOperand(result)->get();
  if (isa<tensor::CastOp, tensor::BitcastOp>(op) ||
      op->hasTrait<OpTrait::Elementwise>() ||
      op->hasTrait<OpTrait::SameOperandsAndResultShape>() ||
      op->hasTrait<OpTrait::SameOperandsAndResultType>())
    for (Value operand : op->getOperands())
      if (isa<RankedTensorType>(operand.getType()))
        return operand;
  return {};
}

/// The operand that gives a dynamic size of `result`, or null.
static OpFoldResult findSizeOperand(OpResult result, unsigned dimension) {
  Operation *op = result.getOwner();
  auto type = cast<RankedTensorType>(result.getType());
  if (isa<tensor::EmptyOp, tensor::GenerateOp>(op))
    return op->getOperand(type.getDynamicDimIndex(dimension));
  if (auto splat = dyn_cast<tensor::SplatOp>(op))
    return splat.getDynamicSizes()[type.getDynamicDimIndex(dimension)];
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
      slice && slice.getSourceType().getRank() == type.getRank())
    return slice.getMixedSizes()[dimension];
  return {};
}

namespace {
/// It follows a chain of any length, and loops and branches to `maxDepth`.
class Tracer {
public:
  TracedSize trace(Value tensor, unsigned dimension) {
    for (llvm::SmallPtrSet<Operation *, 8> followed;;) {
      auto type = dyn_cast<RankedTensorType>(tensor.getType());
      if (type && dimension < type.getRank() && !type.isDynamicDim(dimension))
        return TracedSize::of(type.getDimSize(dimension));
      auto result = dyn_cast<OpResult>(tensor);
      if (!result || !type || dimension >= type.getRank() || depth > maxDepth)
        return {tensor, dimension};
      if (Value same = findSameShape(result)) {
        tensor = same;
        continue;
      }
      OpFoldResult index = findSizeOperand(result, dimension);
      if (!index)
        return traceOnce(result, dimension);
      if (std::optional<int64_t> constant = getConstantIntValue(index))
        return TracedSize::of(*constant);
      auto dim = cast<Value>(index).getDefiningOp<tensor::DimOp>();
      // In a graph region, a size may come from itself.
      if (!dim || !dim.getConstantIndex() || !followed.insert(dim).second)
        return {cast<Value>(index)};
      tensor = dim.getSource();
      dimension = *dim.getConstantIndex();
    }
  }

private:
  TracedSize traceOnce(OpResult result, unsigned dimension) {
    if (auto entry = known.find({result, dimension}); entry != known.end())
      return entry->second;
    llvm::SaveAndRestore deeper(depth, depth + 1);
    TracedSize size =
        traceResult(result, dimension).value_or(TracedSize{result, dimension});
    return known[{result, dimension}] = size;
  }

  std::optional<TracedSize> traceResult(OpResult result, unsigned dimension) {
    Operation *op = result.getOwner();
    if (auto loop = dyn_cast<scf::ForOp>(op))
      return traceLoop(loop, result.getResultNumber(), dimension);
    if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
      return traceBranches(result, dimension);
    return std::nullopt;
  }

  std::optional<TracedSize> traceLoop(scf::ForOp loop, unsigned index,
                                      unsigned dimension) {
    TracedSize initial = trace(loop.getInitArgs()[index], dimension);
    TracedSize yielded = trace(loop.getYieldedValues()[index], dimension);
    if (yielded == initial ||
        yielded == TracedSize{loop.getRegionIterArg(index), dimension})
      return initial;
    return std::nullopt;
  }

  std::optional<TracedSize> traceBranches(OpResult result, unsigned dimension) {
    SmallVector<TracedSize> sizes;
    for (Region &branch : result.getOwner()->getRegions()) {
      Operation &yield = branch.front().back();
      if (!isa<scf::YieldOp>(yield))
        return std::nullopt;
      sizes.push_back(
          trace(yield.getOperand(result.getResultNumber()), dimension));
    }
    return llvm::all_equal(sizes) ? std::optional(sizes.front()) : std::nullopt;
  }

  DenseMap<std::pair<Value, unsigned>, TracedSize> known;
  unsigned depth = 0;
};
} // namespace

TracedSize tlsp::traceSize(Value tensor, unsigned dimension) {
  return Tracer().trace(tensor, dimension);
}

Value tlsp::findMoreStaticSource(Value value) {
  auto cast = value.getDefiningOp<tensor::CastOp>();
  if (!cast || cast.getSource().getType() == cast.getType() ||
      !tensor::preservesStaticInformation(cast.getType(),
                                          cast.getSource().getType()))
    return {};
  return cast.getSource();
}
