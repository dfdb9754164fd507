#include "dialect/evaluate/ops/Addressing.h"

using namespace mlir;

namespace tlsp::eval {

Slice::Slice(OffsetSizeAndStrideOpInterface op, ShapedType part, IndexRef whole,
             Frame &frame)
    : offsets(frame.getInts(op.getMixedOffsets())),
      sizes(frame.getInts(op.getMixedSizes())),
      strides(frame.getInts(op.getMixedStrides())) {
  for (auto [i, size] : llvm::enumerate(op.getStaticSizes()))
    if (kept.size() < size_t(part.getRank()) &&
        (size != 1 || part.getDimSize(kept.size()) == 1 ||
         sizes.size() - i == part.getRank() - kept.size()))
      kept.push_back(i);
  requireInside(whole);
}

Slice::Slice(IndexRef offsets, IndexRef part, IndexRef whole)
    : offsets(offsets), strides(whole.size(), 1) {
  if (part.size() > whole.size())
    requireEqual(part.size(), whole.size());
  this->offsets.resize(whole.size());
  sizes.assign(whole.size() - part.size(), 1);
  llvm::append_range(kept, llvm::seq(sizes.size(), whole.size()));
  llvm::append_range(sizes, part);
  requireInside(whole);
}

void Slice::requireInside(IndexRef whole) const {
  for (auto [offset, size, stride, bound] :
       llvm::zip(offsets, sizes, strides, whole)) {
    eval::requireInside(size, INT64_MAX);
    require(stride || size <= 1, "a stride is 0");
    eval::requireInside(offset, size ? bound : bound + 1);
    if (size)
      eval::requireInside(multiplyAdd(size - 1, stride, offset), bound);
  }
}

Index Slice::reduce(IndexRef perDimension) const {
  return gather(perDimension, kept);
}

Data Slice::extract(Data whole, Frame &frame) const {
  return frame.makeTensor(reduce(sizes), [*this, whole](IndexRef index) {
    Index source = offsets;
    for (auto [i, dimension] : llvm::zip(index, kept))
      source[dimension] += i * strides[dimension];
    return whole.at(source);
  });
}

Data Slice::insert(Data part, Data whole, Frame &frame) const {
  requireEqual(part.getShape(), reduce(sizes));
  if (countElements(whole.getShape()) > frame.machine.eagerElements) {
    Index last = offsets;
    for (auto [end, size, stride] : llvm::zip(last, sizes, strides))
      end += (size - 1) * stride;
    llvm::append_values(frame.machine.landmarks, offsets, last);
  }
  return frame.makeTensor(whole.getShape(),
                          [*this, part, whole](IndexRef index) {
                            Index own;
                            for (auto [i, offset, size, stride] :
                                 llvm::zip(index, offsets, sizes, strides)) {
                              own.push_back(stride ? (i - offset) / stride : 0);
                              if (own.back() < 0 || own.back() >= size ||
                                  offset + own.back() * stride != i)
                                return whole.at(index);
                            }
                            return part.at(reduce(own));
                          });
}

Data reshape(Data source, IndexRef shape, Frame &frame) {
  requireEqual(countElements(source.getShape()), countElements(shape));
  return frame.makeTensor(shape,
                          [source, shape = Index(shape)](IndexRef index) {
                            return source.atPosition(linearize(index, shape));
                          });
}

Data transpose(Data source, IndexRef permutation, Frame &frame) {
  requireEqual(source.getRank(), permutation.size());
  return frame.makeTensor(gather(source.getShape(), permutation),
                          [source, order = Index(permutation)](IndexRef index) {
                            Index own(index.size());
                            for (auto [i, dimension] : llvm::zip(index, order))
                              own[dimension] = i;
                            return source.at(own);
                          });
}

Data concatenate(Values parts, int64_t dimension, Frame &frame) {
  Index shape(parts.front().getShape());
  int64_t total = 0;
  for (const Data &part : parts) {
    requireInside(dimension, shape.size());
    shape[dimension] = part.getSize(dimension);
    requireEqual(part.getShape(), shape);
    frame.machine.landmarks.emplace_back(shape.size())[dimension] = total;
    total += shape[dimension];
  }
  shape[dimension] = total;
  return frame.makeTensor(shape, [=](IndexRef index) {
    Index own(index);
    const Data *part = parts.begin();
    while (own[dimension] >= part->getSize(dimension))
      own[dimension] -= part++->getSize(dimension);
    return part->at(own);
  });
}

Index readInts(const Data &data, Frame &frame) {
  Index numbers;
  frame.machine.burn(countElements(data.getShape()));
  forEachIndex(data.getShape(), [&](IndexRef index) {
    numbers.push_back(
        data.at(index).getDefined().sextOrTrunc(64).getSExtValue());
  });
  return numbers;
}

Index gather(IndexRef source, IndexRef positions) {
  return llvm::map_to_vector<4>(positions, [&](int64_t position) {
    requireInside(position, source.size());
    return source[position];
  });
}

Index collapse(IndexRef shape, ArrayRef<SmallVector<int64_t, 2>> groups) {
  return llvm::map_to_vector<4>(groups, [&](IndexRef group) {
    return countElements(gather(shape, group));
  });
}

int64_t applyExpr(AffineExpr expr, unsigned dims, IndexRef operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr)) {
    if (dims + symbol.getPosition() >= operands.size())
      unsupported("cannot evaluate a map whose symbols have no values");
    return operands[dims + symbol.getPosition()];
  }
  auto binary = cast<AffineBinaryOpExpr>(expr);
  int64_t left = applyExpr(binary.getLHS(), dims, operands);
  int64_t right = applyExpr(binary.getRHS(), dims, operands);
  if (expr.getKind() == AffineExprKind::Add)
    return multiplyAdd(left, 1, right);
  if (expr.getKind() == AffineExprKind::Mul)
    return multiplyAdd(left, right);
  require(right > 0, "an affine map divides by a number that is not positive");
  int64_t quotient = left / right, rest = left % right;
  if (expr.getKind() == AffineExprKind::Mod)
    return rest < 0 ? rest + right : rest;
  return expr.getKind() == AffineExprKind::FloorDiv ? quotient - (rest < 0)
                                                    : quotient + (rest > 0);
}

Index applyMap(AffineMap map, IndexRef operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return applyExpr(expr, map.getNumDims(), operands);
  });
}

Index inferTrips(ArrayRef<AffineMap> maps, ArrayRef<Data> operands) {
  Index trips(maps.front().getNumDims(), -1);
  for (auto [map, operand] : llvm::zip(maps, operands))
    for (auto [expr, size] : llvm::zip(map.getResults(), operand.getShape()))
      if (auto loop = dyn_cast<AffineDimExpr>(expr)) {
        int64_t &known = trips[loop.getPosition()];
        requireEqual(size, known = known < 0 ? size : known);
      }
  if (llvm::is_contained(trips, -1))
    unsupported("cannot tell the length of one of its loops");
  return trips;
}

Data unpackElement(const Scalar &element, Type type, Frame &frame) {
  if (!isa<VectorType>(type))
    return element;
  return frame.make(type, [=, shape = frame.getShape(type),
                           width = frame.machine.getWidth(type)](IndexRef i) {
    return element.getPart(linearize(i, shape), width);
  });
}

Scalar packElement(const Data &data) {
  SmallVector<Scalar, 1> lanes;
  forEachIndex(data.getShape(),
               [&](IndexRef i) { lanes.push_back(data.at(i)); });
  return Scalar::join(lanes);
}

LoopRange::LoopRange(APInt lower, const APInt &upper, APInt step,
                     bool isUnsigned)
    : lower(lower), step(step) {
  if (isUnsigned ? step.isZero() : !step.isStrictlyPositive())
    throw Stop{Stop::Kind::Excluded, "the step of a loop is not positive"};
  bool isEmpty = isUnsigned ? upper.ule(lower) : upper.sle(lower);
  trips =
      isEmpty
          ? 0
          : (upper - lower - 1).udiv(step).getLimitedValue(INT64_MAX - 1) + 1;
}

void runLoops(const LoopRanges &ranges, Frame &frame,
              function_ref<void(Values)> body) {
  Index trips;
  for (const LoopRange &range : ranges)
    trips.push_back(range.trips);
  frame.machine.iterate(trips, [&](IndexRef iteration) {
    Values variables;
    for (auto [range, trip] : llvm::zip(ranges, iteration))
      variables.push_back(range.at(trip));
    body(std::move(variables));
  });
}

} // namespace tlsp::eval
