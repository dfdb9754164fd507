// The constraints of products, transforms and random numbers.

#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/ElementwiseRules.h"
#include "dialect/stablehlo/rules/ReductionRules.h"

using namespace mlir;

namespace tlsp::hlo {

static void constrainPrecisions(Constraints &c, ArrayAttr precisions) {
  c.need(!precisions || precisions.size() <= 2, {"at most two precisions"});
}

void DotOp::constrain(Constraints &c) {
  Value lhs = getLhs(), rhs = getRhs();
  constrainPrecisions(c, getPrecisionConfigAttr());
  for (Value operand : getOperands())
    c.need(rankOf(operand) == 1 || rankOf(operand) == 2,
           {operand, " to have rank 1 or 2, but it is ", operand.getType()});
  c.equal(dim(lhs, rankOf(lhs) - 1), dim(rhs, 0));
  Shape shape;
  if (rankOf(lhs) == 2)
    shape.push_back(dim(lhs, 0));
  if (rankOf(rhs) == 2)
    shape.push_back(dim(rhs, 1));
  c.shape(getResult(), shape);
}

void DotGeneralOp::constrain(Constraints &c) {
  DotDimsAttr dims = getDotDimensionNumbers();
  Value sides[] = {getLhs(), getRhs()};
  Numbers batching[] = {dims.getLhsBatchingDimensions(),
                        dims.getRhsBatchingDimensions()};
  Numbers contracting[] = {dims.getLhsContractingDimensions(),
                           dims.getRhsContractingDimensions()};
  c.count("batching dims on the right", batching[1].size(),
          batching[0].size()); // C1
  c.count("contracting dims on the right", contracting[1].size(),
          contracting[0].size()); // C2
  Shape shape;
  for (int64_t index : batching[0])
    shape.push_back(dim(sides[0], index));
  SmallVector<int64_t> paired[2];
  for (int side : {0, 1}) {
    llvm::append_range(paired[side], batching[side]);
    llvm::append_range(paired[side], contracting[side]);
    c.dimsIn("the batching and contracting dims", paired[side],
             sides[side]); // C3-C8
    for (int64_t index : llvm::seq(rankOf(sides[side])))
      if (!llvm::is_contained(paired[side], index))
        shape.push_back(dim(sides[side], index));
  }
  for (auto [left, right] : llvm::zip(paired[0], paired[1]))
    c.equal(dim(sides[0], left), dim(sides[1], right)); // C9, C10
  constrainPrecisions(c, getPrecisionConfigAttr());     // C11
  c.shape(getResult(), shape);                          // C12
  if (getAlgorithm() && getPrecisionConfig())           // C21
    for (auto precision : getPrecisionConfigAttr().getAsRange<PrecisionAttr>())
      c.need(precision.getValue() == Precision::DEFAULT,
             {"the precision DEFAULT where it has an algorithm"});
}

// The specification has dropped these, and StableHLO checks only their types.
void EinsumOp::constrain(Constraints &) {}
void UnaryEinsumOp::constrain(Constraints &) {}

template <typename Op>
static void constrainConvolution(Constraints &c, Op op) {
  Value lhs = op.getLhs(), rhs = op.getRhs(), result = op.getResult();
  ConvDimsAttr dims = op.getDimensionNumbers();
  Numbers input = dims.getInput(), kernel = dims.getKernel(),
          output = dims.getOutput();
  c.rank(rhs, rankOf(lhs));                        // C1
  for (Numbers layout : {input, kernel, output}) { // C12, C13, C17-C20
    c.perDim("each layout in 'dim_numbers'", layout, lhs);
    c.dimsIn("'dim_numbers'", layout, lhs);
  }
  if (!c.sameElements(lhs, rhs)) // C27
    return;
  int64_t featureGroups = op.getFeatureGroupCount(),
          batchGroups = op.getBatchGroupCount();
  c.need(featureGroups == 1 || batchGroups == 1, // C23
         {"feature_group_count or batch_group_count to be 1"});
  c.multiple(dim(lhs, input[0]), batchGroups);                      // C10
  c.multiple(dim(lhs, input[1]), featureGroups);                    // C11
  c.equal(dim(lhs, input[1]), dim(rhs, kernel[0]) * featureGroups); // C14
  c.multiple(dim(rhs, kernel[1]), batchGroups);                     // C15
  c.multiple(dim(rhs, kernel[1]), featureGroups);                   // C16
  constrainPrecisions(c, op.getPrecisionConfigAttr());              // C24

  Window window{{},
                orEmpty(op.getWindowStrides()),
                orEmpty(op.getLhsDilation()),
                orEmpty(op.getRhsDilation())};
  for (int64_t index : kernel.drop_front(2))
    window.sizes.push_back(dim(rhs, index));
  int64_t spatial = window.sizes.size();
  if constexpr (std::is_same_v<Op, ConvolutionOp>) {
    window.setPadding(c, op.getPaddingAttr()); // C4
  } else {
    c.shape(op.getPadding(), {spatial, 2});
    for (int64_t index : llvm::seq(2 * spatial))
      window.padding.push_back(Size::element(op.getPadding(), index));
    if (!isConstant(op.getPadding()))
      c.stopVerifying();
  }
  if (auto reversal = op.getWindowReversal(); reversal && !reversal->empty())
    c.count("flags in 'reverse'", reversal->size(), spatial); // C9
  if (!window.check(c))                                       // C2, C3, C5-C8
    return;
  if (std::is_same_v<Op, DynamicConvOp>)
    c.stopVerifying();
  c.rank(result, rankOf(lhs)); // C25, C26
  c.equal(dim(result, output[0]), floorDiv(dim(lhs, input[0]), batchGroups));
  c.equal(dim(result, output[1]), dim(rhs, kernel[1]));
  for (int64_t index : llvm::seq(spatial))
    c.equal(dim(result, output[index + 2]),
            window.countPlaces(index, dim(lhs, input[index + 2])));
}

void ConvolutionOp::constrain(Constraints &c) {
  constrainConvolution(c, *this);
}
void DynamicConvOp::constrain(Constraints &c) {
  constrainConvolution(c, *this);
}

/// The values `whole` have the shape of the first operand, and the others one
/// element for each feature.
static void constrainBatchNorm(Constraints &c, Operation *op, int64_t feature,
                               ArrayRef<Value> whole,
                               ArrayRef<Value> perFeature) {
  Value operand = op->getOperand(0);
  c.dimsIn("'feature_index'", feature, operand); // C1
  for (Value value : whole)
    c.sameType(value, operand);
  for (Value value : perFeature) {
    if (value == perFeature[0] || value.getDefiningOp() == op)
      c.shape(value, dim(operand, feature));
    else
      c.sameShape(value, perFeature[0]);
    c.sameElements(value, operand); // C2
  }
}

void BatchNormInferenceOp::constrain(Constraints &c) {
  constrainBatchNorm(c, *this, getFeatureIndex(), {getResult()},
                     {getScale(), getOffset(), getMean(), getVariance()});
}

void BatchNormTrainingOp::constrain(Constraints &c) {
  constrainBatchNorm(c, *this, getFeatureIndex(), {getOutput()},
                     {getScale(), getOffset(), getBatchMean(), getBatchVar()});
}

void BatchNormGradOp::constrain(Constraints &c) {
  constrainBatchNorm(
      c, *this, getFeatureIndex(), {getGradOutput(), getGradOperand()},
      {getScale(), getMean(), getVariance(), getGradScale(), getGradOffset()});
}

static void needSquareMatrices(Constraints &c, Value a) {
  c.need(rankOf(a) >= 2,
         {a, " to have at least rank 2, but it is ", a.getType()});
  c.equal(dim(a, rankOf(a) - 2), dim(a, rankOf(a) - 1));
}

void CholeskyOp::constrain(Constraints &c) {
  c.sameType(getResult(), getA()); // C1
  needSquareMatrices(c, getA());   // C2, C3
}

void TriangularSolveOp::constrain(Constraints &c) {
  Value a = getA(), b = getB();
  int64_t rank = rankOf(a);
  c.sameElements(a, b);     // C1
  needSquareMatrices(c, a); // C2, C3
  c.rank(b, rank);
  for (int64_t index = 0; index < rank - 2; ++index)
    c.equal(dim(a, index), dim(b, index));
  c.equal(dim(a, rank - 1), dim(b, rank - (getLeftSide() ? 2 : 1)));
  c.sameType(getResult(), b); // C4
  c.need(getTransposeA() != Transpose::TRANSPOSE_INVALID,
         {"a valid 'transpose_a'"});
}

void FftOp::constrain(Constraints &c) {
  Value operand = getOperand(), result = getResult();
  Numbers lengths = getFftLength();
  int64_t first = rankOf(operand) - lengths.size(), last = rankOf(operand) - 1;
  c.need(!lengths.empty() && lengths.size() <= 3, // C3
         {"one to three lengths, but has ", lengths});
  c.need(first >= 0, {"no more lengths than ", operand, " has dims"}); // C1
  bool takesReal = getFftType() == FftType::RFFT,
       givesReal = getFftType() == FftType::IRFFT;
  for (auto [tensor, isReal] :
       {std::pair(operand, takesReal), {result, givesReal}}) { // C2
    c.need(isa<ComplexType>(elementOf(tensor)) != isReal,
           {tensor, isReal ? " to have floats" : " to have complex numbers",
            ", but it is ", tensor.getType()});
    if (isReal)
      c.element(tensor, getRealType(elementOf(takesReal ? result : operand)));
  }
  if (!takesReal && !givesReal) {
    c.sameType(result, operand);
    return;
  }
  if (!c.rank(result, rankOf(operand)))
    return;
  for (int64_t index : llvm::seq(last)) { // C4, C5
    if (index >= first)
      c.equal(dim(operand, index), lengths[index - first]);
    c.equal(dim(result, index), dim(operand, index));
  }
  int64_t whole = lengths.back(), half = whole ? whole / 2 + 1 : 0;
  c.equal(dim(operand, last), takesReal ? whole : half);
  c.equal(dim(result, last), !whole      ? dim(operand, last)
                             : takesReal ? half
                                         : whole);
}

void RngOp::constrain(Constraints &c) {
  for (Value parameter : {getA(), getB()}) { // C1
    c.rank(parameter, 0);
    c.sameElements(parameter, getResult());
  }
  c.listOf(getShape(), rankOf(getResult())); // C3
  for (int64_t index : llvm::seq(rankOf(getResult())))
    c.equal(dim(getResult(), index), Size::element(getShape(), index));
}

void RngBitGeneratorOp::constrain(Constraints &c) {
  c.sameShape(getOutputState(), getInitialState()); // C1
  c.need(getOutput().getType().hasStaticShape(),
         {getOutput(), " to have a static shape"});
}

} // namespace tlsp::hlo
