// Formulas for indices and integers.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static Node *defineAffine(FormulaGraph &graph, Operation *op, Operator pick) {
  AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
  SmallVector<Node *> results;
  for (AffineExpr expression : map.getResults())
    results.push_back(
        graph.make(expression, map.getNumDims(), op->getOperands()));
  if (results.empty())
    return nullptr;
  return results.size() == 1 ? results.front() : graph.make(pick, results);
}

static Node *defineComputed(FormulaGraph &graph, OpResult result) {
  Operation *op = result.getOwner();
  StringRef name = op->getName().getStringRef();
  if (name == "affine.apply" || name == "affine.min")
    return defineAffine(graph, op, Operator::Min);
  if (name == "affine.max")
    return defineAffine(graph, op, Operator::Max);
  return defineElement(graph, result, 0);
}

static Node *defineDim(FormulaGraph &graph, ShapedDimOpInterface op) {
  auto type = dyn_cast<ShapedType>(op.getShapedValue().getType());
  std::optional<int64_t> dim = getConstantIntValue(op.getDimension());
  constexpr int64_t maxRank = 1 << 16;
  if (!type || !dim || *dim < 0 ||
      *dim >= (type.hasRank() ? type.getRank() : maxRank))
    return graph.given(Extent::atLeast(0));
  return graph.size(op.getShapedValue(), *dim);
}

static Node *defineMetadata(FormulaGraph &graph,
                            memref::ExtractStridedMetadataOp op,
                            OpResult result) {
  if (result == op.getOffset())
    return graph.get(Quantity::offset(op.getSource()));
  unsigned rank = op.getSizes().size();
  unsigned position = result.getResultNumber() - 2;
  return graph.get(position < rank
                       ? Quantity::size(op.getSource(), position)
                       : Quantity::stride(op.getSource(), position - rank));
}

Node *tlsp::defineIndex(FormulaGraph &graph, OpResult result) {
  Operation *op = result.getOwner();
  if (auto dim = dyn_cast<ShapedDimOpInterface>(op))
    return defineDim(graph, dim);
  if (isa<tensor::RankOp, memref::RankOp>(op))
    return graph.get(Quantity::rank(op->getOperand(0)));
  if (auto metadata = dyn_cast<memref::ExtractStridedMetadataOp>(op))
    return defineMetadata(graph, metadata, result);
  Node *formula = defineComputed(graph, result);
  Node *bounds = defineByValueBounds(graph, result, formula != nullptr);
  if (formula && bounds)
    return graph.make(Operator::AllOf, {formula, bounds});
  return formula ? formula : bounds;
}

Node *tlsp::defineInductionVariable(FormulaGraph &graph,
                                    BlockArgument argument) {
  auto loop =
      dyn_cast_or_null<LoopLikeOpInterface>(argument.getOwner()->getParentOp());
  if (!loop || loop->hasAttr("unsignedCmp"))
    return nullptr;
  auto variables = loop.getLoopInductionVars();
  auto lower = loop.getLoopLowerBounds(), upper = loop.getLoopUpperBounds(),
       steps = loop.getLoopSteps();
  if (!variables || !lower || !upper || !steps)
    return nullptr;
  for (auto [variable, from, to, step] :
       llvm::zip(*variables, *lower, *upper, *steps)) {
    if (variable != argument)
      continue;
    Node *stride = graph.make(Operator::Step, graph.get(step));
    Node *travelled =
        graph.make(Operator::Mul, {stride, graph.given(Extent::atLeast(0))});
    Node *last = graph.make(Operator::Add, {graph.get(to), graph.constant(-1)});
    return graph.make(Operator::AllOf,
                      {graph.make(Operator::Add, {graph.get(from), travelled}),
                       graph.make(Operator::AtMost, last)});
  }
  return nullptr;
}
