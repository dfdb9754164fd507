// Formulas for the ranks, sizes, strides and offsets of the results of tensor
// and memref ops. They hold in every run that has no undefined behaviour.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

/// The result's `quantity`, where its op takes it over from operands.
static Node *defineAsOperands(FormulaGraph &graph, Quantity quantity) {
  auto result = cast<OpResult>(quantity.value);
  Operation *op = result.getOwner();
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op);
      writer && isa<TensorType>(result.getType()) &&
      result.getResultNumber() < writer.getNumDpsInits())
    return graph.get(quantity.of(writer.getTiedOpOperand(result)->get()));
  if (!keepsShape(op))
    return nullptr;
  SmallVector<Node *> equal;
  for (Value operand : op->getOperands())
    if (isTensorOrMemRef(operand.getType()))
      equal.push_back(graph.get(quantity.of(operand)));
  return graph.allOf(equal);
}

Node *tlsp::defineRank(FormulaGraph &graph, OpResult result) {
  Operation *op = result.getOwner();
  if (isa<tensor::ReshapeOp, memref::ReshapeOp>(op))
    return graph.size(op->getOperand(1), 0);
  return defineAsOperands(graph, Quantity::rank(result));
}

static Node *defineSliceSize(FormulaGraph &graph,
                             OffsetSizeAndStrideOpInterface op,
                             unsigned sliceDim) {
  unsigned dim = (*getSliceDims(op))[sliceDim];
  Node *size = graph.get(op.getMixedSizes()[dim]);
  std::optional<int64_t> stride =
      getConstantIntValue(op.getMixedStrides()[dim]);
  if (!stride || *stride <= 0 || isa<memref::ReinterpretCastOp>(*op))
    return size;
  // A slice that is not empty lies within its source.
  Node *zero = graph.constant(0);
  Node *offset =
      graph.make(Operator::Max, {graph.get(op.getMixedOffsets()[dim]), zero});
  Node *rest = graph.subtract(graph.size(op->getOperand(0), dim), offset);
  Node *room =
      graph.make(Operator::CeilDiv, {graph.make(Operator::Max, {rest, zero}),
                                     graph.constant(*stride)});
  return graph.make(Operator::AllOf,
                    {size, graph.make(Operator::AtMost, room)});
}

static Node *defineConcatSize(FormulaGraph &graph, tensor::ConcatOp op,
                              unsigned dim) {
  SmallVector<Node *> sizes;
  for (Value input : op.getInputs())
    sizes.push_back(graph.size(input, dim));
  return graph.make(dim == op.getDim() ? Operator::Add : Operator::AllOf,
                    sizes);
}

static Node *definePadSize(FormulaGraph &graph, tensor::PadOp op,
                           unsigned dim) {
  SmallVector<Node *> parts{graph.size(op.getSource(), dim)};
  for (OpFoldResult amount :
       {op.getMixedLowPad()[dim], op.getMixedHighPad()[dim]})
    if (!isZeroInteger(amount))
      parts.push_back(graph.get(amount));
  return parts.size() == 1 ? parts.front() : graph.make(Operator::Add, parts);
}

/// The place and the members of the group that holds `dim`.
static std::pair<unsigned, ReassociationIndices>
findGroup(ArrayRef<ReassociationIndices> groups, unsigned dim) {
  const auto *group = llvm::find_if(groups, [&](const auto &members) {
    return llvm::is_contained(members, dim);
  });
  return {group - groups.begin(), *group};
}

template <typename ExpandOp>
static Node *defineExpandedSize(FormulaGraph &graph, ExpandOp op,
                                unsigned dim) {
  if (op.getSrcType().getRank() == 0)
    return nullptr;
  auto [sourceDim, group] = findGroup(op.getReassociationIndices(), dim);
  Node *whole = graph.size(op.getSrc(), sourceDim);
  Node *stated = graph.get(op.getMixedOutputShape()[dim]);
  if (group.size() == 1)
    return graph.make(Operator::AllOf, {whole, stated});
  SmallVector<Node *> others;
  for (int64_t other : group)
    if (other != dim)
      others.push_back(graph.get(op.getMixedOutputShape()[other]));
  Node *share = graph.make(Operator::FloorDiv,
                           {whole, graph.make(Operator::Mul, others)});
  return graph.make(Operator::AllOf, {stated, share});
}

Node *tlsp::defineRemainingSize(FormulaGraph &graph, Value source, Value result,
                                unsigned dim) {
  auto from = cast<ShapedType>(source.getType());
  auto to = cast<ShapedType>(result.getType());
  if (!from.hasRank() || !to.hasRank() || to.getNumDynamicDims() != 1)
    return nullptr;
  Node *others =
      graph.make(Operator::Mul, {graph.product(result, 0, dim),
                                 graph.product(result, dim + 1, to.getRank())});
  return graph.make(Operator::FloorDiv,
                    {graph.product(source, 0, from.getRank()), others});
}

static Node *defineReshapedSize(FormulaGraph &graph, OpResult result,
                                unsigned dim) {
  Operation *op = result.getOwner();
  Node *stated = graph.element(op->getOperand(1), dim);
  Node *remaining = defineRemainingSize(graph, op->getOperand(0), result, dim);
  return remaining ? graph.allOf({stated, remaining}) : stated;
}

/// In a structured op, all dimensions that one loop runs along have one size.
static Node *defineLoopSize(FormulaGraph &graph, OpResult result,
                            unsigned dim) {
  auto op = dyn_cast<IndexingMapOpInterface>(result.getOwner());
  auto writer = dyn_cast<DestinationStyleOpInterface>(result.getOwner());
  if (!op || !writer || result.getResultNumber() >= writer.getNumDpsInits())
    return nullptr;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  OpOperand *init = writer.getTiedOpOperand(result);
  if (maps.size() != op->getNumOperands())
    return nullptr;
  AffineExpr loop = maps[init->getOperandNumber()].getResult(dim);
  if (!isa<AffineDimExpr>(loop))
    return nullptr;
  SmallVector<Node *> equal{graph.size(init->get(), dim)};
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps))
    if (std::optional<unsigned> along = map.getResultPosition(loop);
        along && isTensorOrMemRef(operand.getType()))
      equal.push_back(graph.size(operand, *along));
  return graph.make(Operator::AllOf, equal);
}

Node *tlsp::defineSize(FormulaGraph &graph, OpResult result, unsigned dim) {
  if (Node *same = defineLoopSize(graph, result, dim))
    return same;
  if (Node *same = defineAsOperands(graph, Quantity::size(result, dim)))
    return same;
  if (auto sizes = getDynamicSizes(result.getOwner())) {
    auto type = cast<ShapedType>(result.getType());
    return graph.get((*sizes)[type.getDynamicDimIndex(dim)].get());
  }
  return TypeSwitch<Operation *, Node *>(result.getOwner())
      .Case<tensor::ExtractSliceOp, memref::SubViewOp,
            memref::ReinterpretCastOp>(
          [&](auto op) { return defineSliceSize(graph, op, dim); })
      .Case(
          [&](tensor::ConcatOp op) { return defineConcatSize(graph, op, dim); })
      .Case([&](tensor::PadOp op) { return definePadSize(graph, op, dim); })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>([&](auto op) {
        ReassociationIndices group = op.getReassociationIndices()[dim];
        return graph.product(op.getSrc(), group.front(), group.back() + 1);
      })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>(
          [&](auto op) { return defineExpandedSize(graph, op, dim); })
      .Case<tensor::ReshapeOp, memref::ReshapeOp>(
          [&](auto) { return defineReshapedSize(graph, result, dim); })
      .Case([&](memref::TransposeOp op) {
        return graph.size(op.getIn(), op.getPermutation().getDimPosition(dim));
      })
      .Default([&](auto) {
        Node *stated = defineSizeByRules(graph, result, dim);
        return stated ? stated : defineSizeByInterface(graph, result, dim);
      });
}

static Node *defineSubViewOffset(FormulaGraph &graph, memref::SubViewOp op) {
  SmallVector<Node *> terms{graph.get(Quantity::offset(op.getSource()))};
  for (auto [dim, offset] : llvm::enumerate(op.getMixedOffsets()))
    if (!isZeroInteger(offset))
      terms.push_back(graph.make(
          Operator::Mul, {graph.get(offset),
                          graph.get(Quantity::stride(op.getSource(), dim))}));
  return terms.size() == 1 ? terms.front() : graph.make(Operator::Add, terms);
}

static Node *defineOffset(FormulaGraph &graph, Operation *op) {
  if (auto view = dyn_cast<memref::SubViewOp>(op))
    return defineSubViewOffset(graph, view);
  if (auto view = dyn_cast<memref::ReinterpretCastOp>(op))
    return graph.get(view.getMixedOffsets().front());
  if (isa<memref::TransposeOp, memref::CollapseShapeOp, memref::ExpandShapeOp>(
          op))
    return graph.get(Quantity::offset(op->getOperand(0)));
  return nullptr;
}

static Node *defineStride(FormulaGraph &graph, Operation *op, unsigned dim) {
  auto sourceStride = [&](unsigned sourceDim) {
    return graph.get(Quantity::stride(op->getOperand(0), sourceDim));
  };
  return TypeSwitch<Operation *, Node *>(op)
      .Case([&](memref::SubViewOp view) {
        unsigned sourceDim = (*getSliceDims(view))[dim];
        OpFoldResult step = view.getMixedStrides()[sourceDim];
        Node *stride = sourceStride(sourceDim);
        return isOneInteger(step)
                   ? stride
                   : graph.make(Operator::Mul, {stride, graph.get(step)});
      })
      .Case([&](memref::ReinterpretCastOp view) {
        return graph.get(view.getMixedStrides()[dim]);
      })
      .Case([&](memref::TransposeOp view) {
        return sourceStride(view.getPermutation().getDimPosition(dim));
      })
      .Case([&](memref::ExpandShapeOp view) -> Node * {
        if (view.getSrcType().getRank() == 0)
          return nullptr;
        auto [sourceDim, group] =
            findGroup(view.getReassociationIndices(), dim);
        return graph.make(Operator::Mul,
                          {sourceStride(sourceDim),
                           graph.product(view, dim + 1, group.back() + 1)});
      })
      .Case([&](memref::CollapseShapeOp view) -> Node * {
        // The stride of a dimension that may have size 1 means nothing.
        ReassociationIndices group = view.getReassociationIndices()[dim];
        bool isTelling =
            group.size() == 1 || view.getSrcType().getDimSize(group.back()) > 1;
        return isTelling ? sourceStride(group.back()) : nullptr;
      })
      .Default(nullptr);
}

Node *tlsp::defineLayout(FormulaGraph &graph, Operation *op,
                         Quantity quantity) {
  return quantity.kind == Quantity::Kind::Offset
             ? defineOffset(graph, op)
             : defineStride(graph, op, quantity.dim);
}
