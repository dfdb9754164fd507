#include "dialect/stablehlo/rules/ElementwiseRules.h"
#include "dialect/stablehlo/StablehloOps.h"

using namespace mlir;

namespace tlsp::hlo {

Type getRealType(Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

void constrainSameShapes(Operation *op, Constraints &c) {
  if (op->getNumOperands() == 2)
    c.sameShape(op->getOperand(0), op->getOperand(1));
  for (Value operand : op->getOperands())
    c.sameShape(op->getResult(0), operand);
}

void constrainSameTypes(Operation *op, Constraints &c) {
  constrainSameShapes(op, c);
  if (op->getNumOperands() == 2)
    c.sameElements(op->getOperand(0), op->getOperand(1));
  c.sameElements(op->getResult(0), op->getOperand(0));
}

void constrainRealPart(Operation *op, Constraints &c) {
  constrainSameShapes(op, c);
  c.element(op->getResult(0), getRealType(elementOf(op->getOperand(0))));
}

static int64_t getWidth(Type element) {
  return getRealType(element).getIntOrFloatBitWidth() *
         (isa<ComplexType>(element) ? 2 : 1);
}

void BitcastConvertOp::constrain(Constraints &c) {
  Value operand = getOperand(), result = getResult();
  Type from = elementOf(operand), to = elementOf(result);
  if (getElementKind(from) == Quantized || getElementKind(to) == Quantized)
    return;
  c.need(isa<ComplexType>(from) == isa<ComplexType>(to), // C2
         {"both or neither of ", operand, " and ", result, " to be complex"});
  int64_t before = getWidth(from), after = getWidth(to); // C1
  if (before == after) {
    if (rankOf(result) != rankOf(operand))
      c.stopVerifying();
    c.sameShape(result, operand);
    return;
  }
  Value wide = before > after ? operand : result;
  Value narrow = before > after ? result : operand;
  c.rank(narrow, rankOf(wide) + 1);
  for (int64_t index : llvm::seq(rankOf(wide)))
    c.equal(dim(result, index), dim(operand, index));
  c.equal(dim(narrow, rankOf(wide)),
          std::max(before, after) / std::min(before, after));
}

void ClampOp::constrain(Constraints &c) {
  for (Value end : {getMin(), getMax()}) {
    if (rankOf(end)) // C1, C2
      c.sameShape(end, getOperand());
    c.sameElements(end, getOperand()); // C3
  }
  c.sameType(getResult(), getOperand()); // C4
}

void CompareOp::constrain(Constraints &c) {
  constrainSameShapes(*this, c);      // C2
  c.sameElements(getLhs(), getRhs()); // C1
}

void ComplexOp::constrain(Constraints &c) {
  constrainSameShapes(*this, c); // C1, C2
  for (Value part : getOperands())
    c.element(part, getRealType(elementOf(getResult()))); // C3
}

void ReducePrecisionOp::constrain(Constraints &c) {
  constrainSameTypes(*this, c); // C1
}

void SelectOp::constrain(Constraints &c) {
  if (rankOf(getPred())) // C1
    c.sameShape(getPred(), getOnTrue());
  c.sameType(getOnTrue(), getOnFalse()); // C2
  c.sameType(getResult(), getOnTrue());
  c.sameType(getResult(), getOnFalse());
}

} // namespace tlsp::hlo
