#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/ValueMaps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include <deque>

using namespace mlir;
using namespace tlsp;

namespace {

class PlanWriter {
public:
  PlanWriter(const CastPlan &plan, Draft &draft)
      : plan(plan), draft(draft),
        rewriter(draft.getRoot()->getContext(), draft.getListener()) {}

  void redirectUses();
  /// Adds the sizes that ops no longer need to `dropped`.
  void retype(SetVector<Operation *> &dropped);
  void removeCasts();
  void updateSignatures();

private:
  Operation *getCopy(Operation *op) {
    Operation *copy = draft.getCopy(op);
    return copy ? copy : op;
  }
  Value getCurrent(Value value) {
    Operation *owner = value.getParentBlock()->getParentOp();
    return draft.getRoot()->isAncestor(owner) ? value : draft.getCurrent(value);
  }
  Value findSubstitute(Value original);
  Value getAs(Value original, Type type);

  const CastPlan &plan;
  Draft &draft;
  IRRewriter rewriter;
  DenseValueMap<Value> substitutes;
  DenseMap<std::pair<Value, Type>, Value> addedCasts;
};

} // namespace

Value tlsp::buildCast(OpBuilder &builder, Value source, Type type,
                      Value beside) {
  Location location = beside.getLoc();
  if (isa<RankedTensorType>(type) && isAmongHlo(beside))
    return buildHlo(builder, location, "convert", type, source)->getResult(0);
  builder.getContext()
      ->loadDialect<tensor::TensorDialect, memref::MemRefDialect>();
  if (isa<TensorType>(type))
    return tensor::CastOp::create(builder, location, type, source);
  return memref::CastOp::create(builder, location, type, source);
}

/// The value of the draft that has the planned type of `original`.
Value PlanWriter::findSubstitute(Value original) {
  SmallVector<Value> chain;
  while (plan.types.contains(original) && !substitutes.contains(original) &&
         isAnyCast(original.getDefiningOp())) {
    chain.push_back(original);
    original = original.getDefiningOp()->getOperand(0);
  }
  Value found = substitutes.lookup_or(original, getCurrent(original));
  for (Value link : chain)
    substitutes[link] = found;
  return found;
}

Value PlanWriter::getAs(Value original, Type type) {
  if (type == plan.types.lookup(original))
    return findSubstitute(original);
  Value copy = getCurrent(original);
  if (type == original.getType() && isAnyCast(original.getDefiningOp()))
    return copy;
  Value &cast = addedCasts[{original, type}];
  if (cast)
    return cast;
  rewriter.setInsertionPointAfterValue(copy);
  return cast = buildCast(rewriter, findSubstitute(original), type, original);
}

void PlanWriter::redirectUses() {
  for (auto [use, type] : plan.uses) {
    Operation *user = getCopy(use->getOwner());
    Value value = getAs(use->get(), type);
    user->setOperand(use->getOperandNumber(), value);
  }
}

/// A size of -1 is "the rest", which MLIR lowers only to a `?`.
static void restateSliceSize(tosa::SliceOp op, OpBuilder &builder,
                             SetVector<Operation *> &dropped) {
  auto written = op.getSize().getDefiningOp<tosa::ConstShapeOp>();
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!written || !type)
    return;
  auto sizes = llvm::to_vector(written.getValues().getValues<int64_t>());
  for (auto [size, stated] : llvm::zip(sizes, type.getShape()))
    size = ShapedType::isStatic(stated) ? stated : size;
  DenseIntElementsAttr values = builder.getIndexTensorAttr(sizes);
  if (values == written.getValues())
    return;
  if (op.getSize().hasOneUse())
    return written.setValuesAttr(values);
  builder.setInsertionPoint(op);
  op.getSizeMutable().set(tosa::ConstShapeOp::create(
      builder, op.getLoc(), written.getType(), values));
  dropped.insert(written);
}

void PlanWriter::retype(SetVector<Operation *> &dropped) {
  for (const auto &[original, retyping] : plan.ops) {
    Operation *op = getCopy(original);
    SmallVector<Value> before(op->getOperands());
    applyRetyping(op, retyping);
    if (auto slice = dyn_cast<tosa::SliceOp>(op))
      restateSliceSize(slice, rewriter, dropped);
    if (op->getNumOperands() == before.size())
      continue;
    for (Value operand : before)
      if (operand.getType().isIndex() && operand.getDefiningOp())
        dropped.insert(operand.getDefiningOp());
  }
  for (auto [original, type] : plan.types)
    if (!isAnyCast(original.getDefiningOp()))
      getCurrent(original).setType(type);
}

void PlanWriter::removeCasts() {
  for (Operation *original : plan.removedCasts) {
    Operation *cast = getCopy(original);
    rewriter.replaceOp(cast, cast->getOperand(0));
  }
}

void tlsp::updateSignature(Operation *op) {
  auto function = cast<FunctionOpInterface>(op);
  Region &body = function.getFunctionBody();
  SmallVector<Type> results(function.getResultTypes());
  for (Block &block : body)
    if (block.back().hasTrait<OpTrait::ReturnLike>())
      results = llvm::to_vector(block.back().getOperandTypes());
  function.setType(function.cloneTypeWith(body.getArgumentTypes(), results));
}

void PlanWriter::updateSignatures() {
  for (Operation *original : plan.functions)
    updateSignature(getCopy(original));
}

void tlsp::applyPlans(ArrayRef<CastPlan> plans, Draft &draft) {
  std::deque<PlanWriter> writers;
  for (const CastPlan &plan : plans)
    writers.emplace_back(plan, draft).redirectUses();
  SetVector<Operation *> dropped;
  for (PlanWriter &writer : writers)
    writer.retype(dropped);
  for (PlanWriter &writer : writers) {
    writer.removeCasts();
    writer.updateSignatures();
  }
  eraseUnused(dropped.getArrayRef(), draft);
}
