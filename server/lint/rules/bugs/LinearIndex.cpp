#include "server/lint/rules/bugs/LinearIndex.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tlsp {

static constexpr size_t maxTerms = 8;
static constexpr unsigned maxDepth = 32;

LinearIndex LinearIndex::getLost() {
  LinearIndex lost;
  lost.isLost = true;
  return lost;
}

std::optional<int64_t> LinearIndex::getConstant() const {
  return terms.empty() && !isLost ? std::optional(constant) : std::nullopt;
}

int64_t LinearIndex::getFactor(Quantity unknown) const {
  for (const Term &term : terms)
    if (term.unknown == unknown)
      return term.factor;
  return 0;
}

LinearIndex LinearIndex::plus(const LinearIndex &other, int64_t factor) const {
  LinearIndex sum = *this;
  sum.isLost |= other.isLost;
  auto add = [&](int64_t &to, int64_t number) {
    sum.isLost |= llvm::MulOverflow(number, factor, number) ||
                  llvm::AddOverflow(to, number, to);
  };
  add(sum.constant, other.constant);
  for (const Term &term : other.terms) {
    Term *same = llvm::find_if(sum.terms, [&](const Term &own) {
      return own.unknown == term.unknown;
    });
    if (same == sum.terms.end())
      same = &sum.terms.emplace_back(Term{term.unknown, 0});
    add(same->factor, term.factor);
  }
  llvm::erase_if(sum.terms, [](const Term &term) { return !term.factor; });
  return sum.isLost || sum.terms.size() > maxTerms ? getLost() : sum;
}

LinearIndex LinearIndex::times(const LinearIndex &other) const {
  if (std::optional<int64_t> factor = other.getConstant())
    return LinearIndex().plus(*this, *factor);
  return getConstant() ? other.times(*this) : getLost();
}

LinearIndex LinearIndex::substitute(Quantity unknown,
                                    const LinearIndex &value) const {
  int64_t factor = getFactor(unknown);
  return factor ? plus(value.minus(LinearIndex(unknown)), factor) : *this;
}

LinearIndex LinearIndices::remember(Quantity quantity,
                                    function_ref<LinearIndex()> compute) {
  std::pair key = {quantity.value, quantity.dim};
  if (auto found = known.find(key); found != known.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  LinearIndex index = depth < maxDepth ? compute() : LinearIndex::getLost();
  return known[key] = index.isLost ? LinearIndex(quantity) : index;
}

/// What `linalg.index` reads has no value of its own, so the first argument of
/// the body stands for all loops.
static Quantity getLoopOf(Operation *structured, unsigned loop) {
  return {structured->getRegion(0).getArgument(0), Quantity::Kind::Stride,
          loop};
}

LinearIndex LinearIndices::define(Operation *op) {
  auto operand = [&](unsigned number) { return get(op->getOperand(number)); };
  if (isa<arith::AddIOp, index::AddOp>(op))
    return operand(0).plus(operand(1));
  if (isa<arith::SubIOp, index::SubOp>(op))
    return operand(0).minus(operand(1));
  if (isa<arith::MulIOp, index::MulOp>(op))
    return operand(0).times(operand(1));
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return get(apply.getMap().getResult(0), apply.getMap(), op->getOperands());
  if (auto index = dyn_cast<linalg::IndexOp>(op);
      index && op->getParentRegion()->getNumArguments())
    return LinearIndex(getLoopOf(op->getParentOp(), index.getDim()));
  if (isa<arith::IndexCastOp>(op)) {
    if (std::optional<int64_t> number = getConstantIntValue(op->getOperand(0)))
      return *number;
    if (scf::getForInductionVarOwner(op->getOperand(0)))
      return LinearIndex(Quantity::index(op->getOperand(0)));
  }
  if (isa<tensor::DimOp, memref::DimOp>(op)) {
    auto type = cast<ShapedType>(op->getOperand(0).getType());
    std::optional<int64_t> dim = operand(1).getConstant();
    if (dim && type.hasRank() && *dim >= 0 && *dim < type.getRank())
      return getSize(op->getOperand(0), *dim);
  }
  return LinearIndex::getLost();
}

LinearIndex LinearIndices::get(OpFoldResult index) {
  if (std::optional<int64_t> number = getConstantIntValue(index))
    return *number;
  auto value = dyn_cast<Value>(index);
  if (!value || !value.getType().isIndex())
    return LinearIndex::getLost();
  Operation *op = value.getDefiningOp();
  if (!op)
    return LinearIndex(Quantity::index(value));
  return remember(Quantity::index(value), [&] { return define(op); });
}

LinearIndex LinearIndices::get(AffineExpr expression, AffineMap map,
                               ValueRange operands) {
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return number.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return get(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return get(operands[map.getNumDims() + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expression);
  AffineExprKind kind = expression.getKind();
  if (kind != AffineExprKind::Add && kind != AffineExprKind::Mul)
    return LinearIndex::getLost();
  LinearIndex left = get(binary.getLHS(), map, operands);
  LinearIndex right = get(binary.getRHS(), map, operands);
  return kind == AffineExprKind::Add ? left.plus(right) : left.times(right);
}

LinearIndex LinearIndices::defineSize(Value shaped, unsigned dim) {
  Operation *op = shaped.getDefiningOp();
  if (!op)
    return LinearIndex::getLost();
  auto type = cast<ShapedType>(shaped.getType());
  if (isa<tensor::EmptyOp, memref::AllocOp, memref::AllocaOp>(op))
    return get(op->getOperand(type.getDynamicDimIndex(dim)));
  if (isa<tensor::CastOp, memref::CastOp>(op) &&
      cast<ShapedType>(op->getOperand(0).getType()).hasRank())
    return getSize(op->getOperand(0), dim);
  if (isa<tensor::ExtractSliceOp, memref::SubViewOp>(op)) {
    auto sizes = cast<OffsetSizeAndStrideOpInterface>(op).getMixedSizes();
    if (int64_t(sizes.size()) == type.getRank())
      return get(sizes[dim]);
  }
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return getSize(writer.getTiedOpOperand(cast<OpResult>(shaped))->get(), dim);
  return LinearIndex::getLost();
}

LinearIndex LinearIndices::getSize(Value shaped, unsigned dim) {
  int64_t size = cast<ShapedType>(shaped.getType()).getDimSize(dim);
  if (ShapedType::isStatic(size))
    return size;
  return remember(Quantity::size(shaped, dim),
                  [&] { return defineSize(shaped, dim); });
}

static Counter count(Quantity variable, const LinearIndex &first,
                     const LinearIndex &end, const LinearIndex &step) {
  Counter counter{variable, first, end, LinearIndex::getLost()};
  std::optional<int64_t> length = end.minus(first).getConstant();
  if (step.getConstant() == 1)
    counter.last = end.minus(1);
  else if (length > 0 && step.getConstant() > 0)
    counter.last = first.plus(step, (*length - 1) / step.constant);
  return counter;
}

std::optional<SmallVector<Counter, 1>>
LinearIndices::getCounters(Operation *op) {
  SmallVector<Counter, 1> counters;
  if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    auto getBound = [&](AffineMap map, ValueRange operands) {
      return map.getNumResults() == 1 ? get(map.getResult(0), map, operands)
                                      : LinearIndex::getLost();
    };
    counters.push_back(
        count(Quantity::index(loop.getInductionVar()),
              getBound(loop.getLowerBoundMap(), loop.getLowerBoundOperands()),
              getBound(loop.getUpperBoundMap(), loop.getUpperBoundOperands()),
              loop.getStepAsInt()));
  } else if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    for (auto [at, variable, step] :
         llvm::enumerate(loop.getIVs(), loop.getSteps())) {
      AffineMap from = loop.getLowerBoundMap(at),
                to = loop.getUpperBoundMap(at);
      if (from.getNumResults() != 1 || to.getNumResults() != 1)
        return std::nullopt;
      counters.push_back(
          count(Quantity::index(variable),
                get(from.getResult(0), from, loop.getLowerBoundsOperands()),
                get(to.getResult(0), to, loop.getUpperBoundsOperands()), step));
    }
  } else if (isa<scf::ForOp, scf::ForallOp, scf::ParallelOp>(op) &&
             !op->hasAttr("unsignedCmp")) {
    auto loop = cast<LoopLikeOpInterface>(op);
    auto variables = *loop.getLoopInductionVars();
    auto from = *loop.getLoopLowerBounds(), to = *loop.getLoopUpperBounds(),
         steps = *loop.getLoopSteps();
    for (auto [at, variable] : llvm::enumerate(variables))
      counters.push_back(count(Quantity::index(variable), get(from[at]),
                               get(to[at]), get(steps[at])));
  } else if (isa<tensor::GenerateOp>(op)) {
    for (BlockArgument variable : op->getRegion(0).getArguments())
      counters.push_back(
          count(Quantity::index(variable), 0,
                getSize(op->getResult(0), variable.getArgNumber()), 1));
  } else if (auto generic = dyn_cast<linalg::GenericOp>(op);
             generic && op->getNumOperands()) {
    for (auto [loop, size] : llvm::enumerate(generic.getStaticLoopRanges()))
      counters.push_back(
          count(getLoopOf(op, loop), 0,
                ShapedType::isStatic(size) ? size : LinearIndex::getLost(), 1));
  } else {
    return std::nullopt;
  }
  return counters;
}

} // namespace tlsp
