// The constraints of ops that make tensors, or move their elements about.

#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/Constraints.h"

using namespace mlir;

namespace tlsp::hlo {

static void needStatic(Constraints &c, Value tensor) {
  c.need(typeOf(tensor).hasStaticShape(),
         {tensor, " to have a static shape, but it is ", tensor.getType()});
}

/// Nothing else would tell the op a dynamic size.
static void needStaticOrOneBound(Constraints &c, Value tensor) {
  RankedTensorType type = typeOf(tensor);
  int64_t dynamic = llvm::find(type.getShape(), ShapedType::kDynamic) -
                    type.getShape().begin();
  if (type.getNumDynamicDims() != 1 ||
      ShapedType::isDynamic(getBound(type, dynamic)))
    needStatic(c, tensor);
}

static void takeShapeFrom(Constraints &c, Value result, Value sizes) {
  c.listOf(sizes, rankOf(result));
  for (int64_t index : llvm::seq(rankOf(result))) {
    c.equal(dim(result, index), Size::element(sizes, index));
    c.need(!c ||
               Constraints::compute(Size::element(sizes, index)).value_or(0) >=
                   0,
           {"no negative size in ", sizes});
  }
}

/// For these ops, StableHLO's verifier counts the sizes only in a constant.
static void takeShapeLeniently(Constraints &c, Value result, Value sizes) {
  c.rank(sizes, 1);
  needStatic(c, sizes);
  if (!isConstant(sizes))
    c.stopVerifying();
  takeShapeFrom(c, result, sizes);
}

/// The size of a dim, or else its bound, or else nothing known.
static Size getGreatest(Value tensor, int64_t index) {
  int64_t bound = getBound(typeOf(tensor), index);
  return ShapedType::isDynamic(bound) ? dim(tensor, index) : bound;
}

static void needWithin(Constraints &c, const Size &size, Value tensor,
                       int64_t index) {
  if (!c)
    return;
  auto given = Constraints::compute(size),
       greatest = Constraints::compute(getGreatest(tensor, index));
  c.need(!given || !greatest || given <= greatest,
         {size, " to be at most what dim ", index, " of ", tensor, " may be (",
          greatest.value_or(0), ")"});
}

void ConstantOp::constrain(Constraints &c) {
  needStatic(c, getResult());
  c.compatible(getResult(), getValue().getType()); // C1
}

void IotaOp::constrain(Constraints &c) {
  needStatic(c, getResult());
  c.need(!isTensorOf(getType(), Boolean), {"elements that are numbers"});
  c.dimsIn("'dim'", int64_t(getIotaDimension()), getResult()); // C1
}

void DynamicIotaOp::constrain(Constraints &c) {
  c.dimsIn("'dim'", int64_t(getIotaDimension()), getResult()); // C1
  takeShapeLeniently(c, getResult(), getOutputShape());        // C2
}

void BroadcastOp::constrain(Constraints &c) {
  c.atLeast("'sizes'", getBroadcastSizes(), 0);
  Shape shape(getBroadcastSizes());
  shape.append(dimsOf(getOperand()));
  c.shape(getResult(), shape);
  c.sameElements(getResult(), getOperand());
}

static void constrainBroadcast(Constraints &c, Value operand, Value result,
                               Numbers dims) {
  c.sameElements(result, operand);   // C1
  c.perDim("'dims'", dims, operand); // C2
  c.dimsIn("'dims'", dims, result);  // C3, C4
  for (auto [from, to] : llvm::enumerate(dims))
    c.oneOrEqual(dim(operand, from), dim(result, to)); // C5
}

void BroadcastInDimOp::constrain(Constraints &c) {
  needStaticOrOneBound(c, getResult());
  constrainBroadcast(c, getOperand(), getResult(), getBroadcastDimensions());
}

void DynamicBroadcastInDimOp::constrain(Constraints &c) {
  Value operand = getOperand(), sizes = getOutputDimensions();
  Numbers dims = getBroadcastDimensions();
  constrainBroadcast(c, operand, getResult(), dims);

  Numbers kept = getKnownNonexpandingDimensions().value_or(Numbers());
  SmallVector<int64_t> hints(kept);
  llvm::append_range(hints, getKnownExpandingDimensions().value_or(Numbers()));
  c.dimsIn("the known expanding and nonexpanding dimensions", hints,
           operand);                         // C8-C10
  takeShapeLeniently(c, getResult(), sizes); // C7
  for (auto [from, to] : llvm::enumerate(dims))
    c.oneOrEqual(dim(operand, from), Size::element(sizes, to));
  c.stopVerifying();
  for (int64_t from : c ? kept : Numbers())
    c.equal(dim(getResult(), dims[from]), dim(operand, from));
}

void ReshapeOp::constrain(Constraints &c) {
  needStaticOrOneBound(c, getResult());
  c.sameElements(getResult(), getOperand()); // C1
  c.sameCount(getResult(), getOperand());    // C2
}

void DynamicReshapeOp::constrain(Constraints &c) {
  c.sameElements(getResult(), getOperand());       // C1
  takeShapeFrom(c, getResult(), getOutputShape()); // C4
  if (!c.sameCount(getResult(), getOperand()) ||   // C2
      !typeOf(getOperand()).hasStaticShape())
    return;
  Size count = 1;
  for (int64_t index : llvm::seq(rankOf(getResult())))
    count = Size::element(getOutputShape(), index) * count;
  int64_t expected = typeOf(getOperand()).getNumElements();
  int64_t given = Constraints::compute(count).value_or(expected);
  c.need(given == expected,
         {"the sizes in ", getOutputShape(), " to give as many elements as ",
          getOperand(), " has (", expected, "), but they give ", given});
}

void TransposeOp::constrain(Constraints &c) {
  c.sameElements(getResult(), getOperand());          // C1
  c.perDim("'dims'", getPermutation(), getOperand()); // C2
  c.dimsIn("'dims'", getPermutation(), getOperand());
  Shape shape; // C3
  for (int64_t from : getPermutation())
    shape.push_back(dim(getOperand(), from));
  c.shape(getResult(), shape);
  for (auto [to, from] : llvm::enumerate(getPermutation()))
    needWithin(c, dim(getResult(), to), getOperand(), from);
}

void ReverseOp::constrain(Constraints &c) {
  c.sameType(getResult(), getOperand());             // C1
  c.dimsIn("'dims'", getDimensions(), getOperand()); // C2, C3
}

void ConcatenateOp::constrain(Constraints &c) {
  if (!c.need(getNumOperands(), {"at least one operand"})) // C3
    return;
  Value first = getOperand(0), result = getResult();
  int64_t along = getDimension();
  c.dimsIn("'dim'", along, first); // C4
  c.rank(result, rankOf(first));
  Size sum = dim(first, along);
  for (Value input : getInputs().drop_front()) {
    c.rank(input, rankOf(first));
    c.sameElements(input, first); // C1
    for (int64_t index : llvm::seq(rankOf(first)))
      if (index != along)
        c.equal(dim(input, index), dim(first, index)); // C2
    sum = std::move(sum) + dim(input, along);
  }
  c.sameElements(result, first);                 // C5
  for (int64_t index : llvm::seq(rankOf(first))) // C6
    if (index == along)
      c.equal(dim(result, index), sum);
    else
      for (Value input : getInputs())
        c.equal(dim(result, index), dim(input, index));
}

static void constrainPadValue(Constraints &c, Operation *op) {
  c.rank(op->getOperand(1), 0);
  c.sameElements(op->getOperand(1), op->getOperand(0)); // C1
  c.sameElements(op->getResult(0), op->getOperand(0));
}

static Size pad(const Size &size, const Size &low, const Size &high,
                const Size &interior) {
  if (Constraints::compute(interior) == 0)
    return size + low + high;
  return size + low + high + max(size - 1, 0) * interior;
}

void PadOp::constrain(Constraints &c) {
  Value operand = getOperand();
  Numbers low = getEdgePaddingLow(), high = getEdgePaddingHigh(),
          interior = getInteriorPadding();
  constrainPadValue(c, *this);
  c.perDim("'low'", low, operand); // C2
  c.perDim("'high'", high, operand);
  c.perDim("'interior'", interior, operand);
  c.atLeast("'interior'", interior, 0); // C3
  if (!c.rank(getResult(), rankOf(operand)))
    return;
  for (int64_t i : llvm::seq(rankOf(operand))) { // C4
    Size most = getGreatest(operand, i);
    c.need(Constraints::compute(pad(most, low[i], high[i], interior[i]))
                   .value_or(0) >= 0,
           {"to cut off no more than dim ", i, " of ", operand, " has"});
    c.equal(dim(getResult(), i),
            pad(dim(operand, i), low[i], high[i], interior[i]));
  }
}

/// The last three operands have a number for each dim of the first.
static void constrainThreeLists(Constraints &c, Operation *op) {
  ValueRange lists = op->getOperands().take_back(3);
  for (Value list : lists) {
    c.listOf(list, rankOf(op->getOperand(0)));
    c.sameElements(list, lists[0]);
  }
}

void DynamicPadOp::constrain(Constraints &c) {
  constrainPadValue(c, *this);
  constrainThreeLists(c, *this); // C2
  c.rank(getResult(), rankOf(getOperand()));
  for (int64_t i : llvm::seq(rankOf(getOperand()))) {
    if (!c)
      return;
    Size interior = Size::element(getInteriorPadding(), i);
    c.atMost(0, interior);       // C3
    c.equal(dim(getResult(), i), // C4
            pad(dim(getOperand(), i), Size::element(getEdgePaddingLow(), i),
                Size::element(getEdgePaddingHigh(), i), interior));
  }
}

static Size countSteps(const Size &start, const Size &limit,
                       const Size &stride) {
  if (Constraints::compute(stride) == 1)
    return limit - start;
  return floorDiv(limit - start + stride - 1, stride);
}

void SliceOp::constrain(Constraints &c) {
  Value operand = getOperand();
  Numbers starts = getStartIndices(), limits = getLimitIndices();
  c.sameElements(getResult(), operand);    // C1
  c.perDim("the starts", starts, operand); // C2
  c.perDim("the limits", limits, operand);
  c.perDim("the strides", getStrides(), operand);
  c.atLeast("the starts", starts, 0);        // C3
  c.atLeast("the strides", getStrides(), 1); // C4
  if (!c.rank(getResult(), rankOf(operand)))
    return;
  for (int64_t i : llvm::seq(rankOf(operand))) {
    c.need(starts[i] <= limits[i], {"no start to lie past its limit, but has ",
                                    starts[i], ":", limits[i]});
    c.atMost(limits[i], dim(operand, i));
    needWithin(c, limits[i], operand, i);
    c.equal(dim(getResult(), i), // C5
            countSteps(starts[i], limits[i], getStrides()[i]));
  }
}

void RealDynamicSliceOp::constrain(Constraints &c) {
  c.sameElements(getResult(), getOperand());
  constrainThreeLists(c, *this);
  c.stopVerifying();
  c.rank(getResult(), rankOf(getOperand()));
  for (int64_t i = 0; c && i < rankOf(getOperand()); ++i)
    c.equal(dim(getResult(), i), countSteps(Size::element(getStartIndices(), i),
                                            Size::element(getLimitIndices(), i),
                                            Size::element(getStrides(), i)));
}

static void constrainStarts(Constraints &c, ValueRange starts, Value operand) {
  c.need(std::ssize(starts) == rankOf(operand),
         {"a start index for each dim of ", operand, " (", rankOf(operand),
          "), but has ", starts.size()});
  for (Value start : starts) {
    c.rank(start, 0);
    c.sameElements(start, starts[0]);
  }
}

void DynamicSliceOp::constrain(Constraints &c) {
  c.sameElements(getResult(), getOperand());           // C1
  constrainStarts(c, getStartIndices(), getOperand()); // C2, C3
  c.perDim("'sizes'", getSliceSizes(), getOperand());
  c.atLeast("'sizes'", getSliceSizes(), 0); // C4
  for (auto [index, size] : llvm::enumerate(getSliceSizes()))
    c.atMost(size, dim(getOperand(), index));
  c.shape(getResult(), Shape(getSliceSizes())); // C5
}

void DynamicUpdateSliceOp::constrain(Constraints &c) {
  c.sameType(getResult(), getOperand());               // C1
  c.sameElements(getUpdate(), getOperand());           // C2
  c.rank(getUpdate(), rankOf(getOperand()));           // C3
  constrainStarts(c, getStartIndices(), getOperand()); // C4, C5
  for (int64_t index : llvm::seq(rankOf(getOperand())))
    c.atMost(dim(getUpdate(), index), dim(getOperand(), index)); // C6
}

static void needSizeType(Constraints &c, Value size) {
  c.rank(size, 0);
  c.element(size, IntegerType::get(size.getContext(), 32));
}

void GetDimensionSizeOp::constrain(Constraints &c) {
  int64_t index = getDimension();
  c.dimsIn("'dim'", index, getOperand()); // C1
  needSizeType(c, getResult());
  c.equal(Size::element(getResult(), 0), dim(getOperand(), index));
}

void SetDimensionSizeOp::constrain(Constraints &c) {
  int64_t changed = getDimension();
  c.dimsIn("'dim'", changed, getOperand());
  needSizeType(c, getSize());
  c.sameElements(getResult(), getOperand());
  c.rank(getResult(), rankOf(getOperand()));
  for (int64_t index : llvm::seq(rankOf(getOperand()))) {
    if (index != changed)
      c.equal(dim(getResult(), index), dim(getOperand(), index));
    needWithin(c, dim(getResult(), index), getOperand(), index);
  }
  c.stopVerifying();
  c.equal(dim(getResult(), changed), Size::element(getSize(), 0));
}

} // namespace tlsp::hlo
