// The elements of small tensors and of shapes, and the numbers read from them.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static std::optional<int64_t> getWritten(Value value) {
  return Quantity::element(value, 0).getWritten();
}

/// How many elements it has. A shape's type may not say, but its op does.
static std::optional<int64_t> findLength(Value value, unsigned depth = 4) {
  if (auto type = dyn_cast<tosa::shapeType>(value.getType()))
    return type.getRank();
  if (auto type = dyn_cast<ShapedType>(value.getType());
      type && type.hasStaticShape())
    return type.getNumElements();
  Operation *op = value.getDefiningOp();
  if (!op || !depth)
    return std::nullopt;
  if (isa<shape::ShapeOfOp>(op))
    return Quantity::rank(op->getOperand(0)).getWritten();
  if (auto constant = dyn_cast<shape::ConstShapeOp>(op))
    return constant.getShape().size();
  if (isa<shape::FromExtentsOp>(op))
    return op->getNumOperands();
  if (!isa<shape::BroadcastOp, shape::ConcatOp, shape::FromExtentTensorOp,
           shape::ToExtentTensorOp, tensor::CastOp>(op))
    return std::nullopt;
  int64_t length = 0;
  for (Value operand : op->getOperands()) {
    std::optional<int64_t> part = findLength(operand, depth - 1);
    if (!part)
      return std::nullopt;
    length =
        isa<shape::ConcatOp>(op) ? length + *part : std::max(length, *part);
  }
  return length;
}

static Node *defineJoinedElement(FormulaGraph &graph, ValueRange parts,
                                 unsigned position) {
  for (Value part : parts) {
    std::optional<int64_t> length = findLength(part);
    if (!length)
      return nullptr;
    if (position < *length)
      return graph.element(part, position);
    position -= *length;
  }
  return nullptr;
}

/// The element of a list at an index, which may be unknown or out of range.
static Node *pick(FormulaGraph &graph, Value list,
                  std::optional<int64_t> index) {
  return index >= 0 && index < findLength(list).value_or(UINT16_MAX)
             ? graph.element(list, *index)
             : nullptr;
}

/// The place that constant `indices` name in a tensor of rank 0 or 1.
static std::optional<int64_t> getPlace(ValueRange indices) {
  if (indices.size() > 1)
    return std::nullopt;
  return indices.empty() ? 0 : getWritten(indices.front());
}

static Node *defineSliced(FormulaGraph &graph, tensor::ExtractSliceOp op,
                          unsigned position) {
  if (op.getSourceType().getRank() != 1)
    return nullptr;
  auto offset = getConstantIntValue(op.getMixedOffsets()[0]),
       stride = getConstantIntValue(op.getMixedStrides()[0]);
  if (!offset || !stride || !llvm::isInt<16>(*offset) ||
      !llvm::isInt<16>(*stride))
    return nullptr;
  return pick(graph, op.getSource(), *offset + position * *stride);
}

static Node *defineBroadcastElement(FormulaGraph &graph, shape::BroadcastOp op,
                                    unsigned position) {
  std::optional<int64_t> total = findLength(op);
  SmallVector<Node *> sizes;
  for (Value shape : op.getShapes()) {
    std::optional<int64_t> length = findLength(shape);
    if (!total || !length)
      return nullptr;
    if (Node *size = pick(graph, shape, position + *length - *total))
      sizes.push_back(size);
  }
  return sizes.empty() ? nullptr : graph.make(Operator::Broadcast, sizes);
}

static Node *defineSplit(FormulaGraph &graph, shape::SplitAtOp op,
                         OpResult result, unsigned position) {
  std::optional<int64_t> at = getWritten(op.getIndex());
  std::optional<int64_t> length = findLength(op.getOperand());
  if (result == op.getHead())
    return pick(graph, op.getOperand(), position);
  if (!at || !length || *at > *length)
    return nullptr;
  return pick(graph, op.getOperand(), *at + (*at < 0 ? *length : 0) + position);
}

static Node *defineCount(FormulaGraph &graph, Value shape) {
  std::optional<int64_t> length = findLength(shape);
  if (!length || !holdsNumbers(shape.getType()))
    return nullptr;
  SmallVector<Node *> sizes{graph.constant(1)};
  for (unsigned position : llvm::seq<unsigned>(*length))
    sizes.push_back(graph.element(shape, position));
  return graph.make(Operator::Mul, sizes);
}

static Node *defineDimOf(FormulaGraph &graph, Value value,
                         std::optional<int64_t> dim) {
  int64_t rank = Quantity::rank(value).getWritten().value_or(UINT16_MAX);
  return dim >= 0 && dim < rank ? graph.size(value, *dim) : nullptr;
}

Node *tlsp::defineElement(FormulaGraph &graph, OpResult result,
                          unsigned position) {
  Operation *op = result.getOwner();
  if (op->getName().getDialectNamespace() == "stablehlo")
    if (Node *moved = defineHloElement(graph, result, position))
      return moved;
  return TypeSwitch<Operation *, Node *>(op)
      .Case<tensor::FromElementsOp, shape::FromExtentsOp>([&](auto) {
        return position < op->getNumOperands()
                   ? graph.get(op->getOperand(position))
                   : nullptr;
      })
      .Case([&](tensor::SplatOp splat) { return graph.get(splat.getInput()); })
      .Case<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp>(
          [&](auto) { return pick(graph, op->getOperand(0), position); })
      .Case([&](tensor::ExtractOp read) {
        return pick(graph, read.getTensor(), getPlace(read.getIndices()));
      })
      .Case([&](tensor::InsertOp write) -> Node * {
        std::optional<int64_t> place = getPlace(write.getIndices());
        if (place == position)
          return graph.get(write.getScalar());
        return place ? graph.element(write.getDest(), position) : nullptr;
      })
      .Case([&](tensor::ExtractSliceOp slice) {
        return defineSliced(graph, slice, position);
      })
      .Case([&](tensor::ConcatOp concat) {
        return concat.getDim() == 0
                   ? defineJoinedElement(graph, op->getOperands(), position)
                   : nullptr;
      })
      .Case<tosa::ConcatShapeOp, shape::ConcatOp>([&](auto) {
        return defineJoinedElement(graph, op->getOperands(), position);
      })
      .Case([&](tosa::SliceShapeOp slice) -> Node * {
        std::optional<int64_t> start = getWritten(slice.getStart());
        return start ? pick(graph, slice.getInput(), *start + position)
                     : nullptr;
      })
      .Case([&](tosa::DimOp dim) {
        return defineDimOf(graph, dim.getInput1(), dim.getAxis());
      })
      .Case([&](shape::ShapeOfOp shape) {
        return defineDimOf(graph, shape.getArg(), position);
      })
      .Case([&](shape::DimOp dim) {
        return defineDimOf(graph, dim.getValue(), getWritten(dim.getIndex()));
      })
      .Case([&](shape::GetExtentOp read) {
        return pick(graph, read.getShape(), getWritten(read.getDim()));
      })
      .Case([&](shape::RankOp rank) {
        std::optional<int64_t> length = findLength(rank.getShape());
        return length ? graph.constant(*length) : nullptr;
      })
      .Case([&](shape::NumElementsOp count) {
        return defineCount(graph, count.getShape());
      })
      .Case([&](shape::BroadcastOp broadcast) {
        return defineBroadcastElement(graph, broadcast, position);
      })
      .Case([&](shape::SplitAtOp split) {
        return defineSplit(graph, split, result, position);
      })
      .Default([&](auto) {
        return defineArithmetic(graph, Quantity::element(result, position));
      });
}
