#include "dialect/stablehlo/rules/ReductionRules.h"
#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/ElementwiseRules.h"

using namespace mlir;

namespace tlsp::hlo {

/// Checks the numbers of a region's arguments and results, all tensors.
static bool constrainSignature(Constraints &c, Region &region, size_t arguments,
                               size_t results) {
  c.count("its region's arguments", region.getNumArguments(), arguments);
  c.count("values that its region returns", getReturned(region).size(),
          results);
  for (ValueRange values :
       {ValueRange(region.getArguments()), getReturned(region)})
    for (Value value : values)
      c.need(isa<RankedTensorType>(value.getType()),
             {value, " to be a ranked tensor, but it is ", value.getType()});
  return bool(c);
}

static bool areFloats(Type a, Type b) {
  return isa<FloatType>(a) && isa<FloatType>(b);
}

/// As in StableHLO's verifier, a float may also become a narrower one.
static void needPromotable(Constraints &c, Value from, Value to) {
  Type a = elementOf(from), b = elementOf(to);
  bool isWider = a.getTypeID() == b.getTypeID() &&
                 getRealType(a).isIntOrFloat() &&
                 getRealType(a).getIntOrFloatBitWidth() <=
                     getRealType(b).getIntOrFloatBitWidth();
  c.need(isWider || areFloats(a, b) || getElementKind(a) == Quantized ||
             getElementKind(b) == Quantized,
         {to, " to have the element type of ", from, " (", a,
          ") or a wider one, but it has ", b});
}

static void needSameKind(Constraints &c, Value a, Value b) {
  if (!areFloats(elementOf(a), elementOf(b)))
    c.sameElements(a, b);
}

static bool isSubsequence(Numbers shape, ArrayRef<Size> sizes) {
  for (const Size &size : sizes)
    if (!shape.empty() &&
        (ShapedType::isDynamic(shape[0]) ||
         Constraints::compute(size).value_or(shape[0]) == shape[0]))
      shape = shape.drop_front();
  return shape.empty();
}

bool constrainReducer(Constraints &c, Region &body, ValueRange inputs,
                      ValueRange results, ValueRange inits,
                      ArrayRef<Size> kept) {
  size_t count = inputs.size();
  c.count("results", results.size(), count);
  if (!constrainSignature(c, body, 2 * count, count))
    return false;
  for (auto [i, sum] : llvm::enumerate(getReturned(body))) {
    Value first = body.getArgument(i), second = body.getArgument(count + i);
    c.compatible("", first, sum);
    c.sameShape(second, sum);
    needSameKind(c, second, sum);
    if (!inits.empty()) {
      c.sameShape(sum, inits[i]);
      needPromotable(c, inits[i], sum);
    }
    needPromotable(c, inputs[i], second);
    c.need(isSubsequence(typeOf(second).getShape(), kept),
           {second, " to have rank 0, but it is ", second.getType()});
    c.sameElements(results[i], first);
  }
  return bool(c);
}

void Window::setPadding(Constraints &c, DenseIntElementsAttr amounts) {
  if (!amounts)
    return;
  Numbers shape = amounts.getType().getShape();
  if (c.need(shape.size() == 2 && shape[1] == 2 &&
                 (shape[0] == 0 || shape[0] == std::ssize(sizes)),
             {"a low and a high padding for each dim of its window (",
              sizes.size(), "), but has ", amounts.getType()}))
    llvm::append_range(padding, amounts.getValues<int64_t>());
}

bool Window::check(Constraints &c) const {
  for (auto [name, numbers] : {std::pair("the strides", strides),
                               {"the input's dilations", inputDilations},
                               {"the window's dilations", windowDilations}}) {
    c.need(numbers.empty() || numbers.size() == sizes.size(),
           {name, " to have an entry for each dim of its window (",
            sizes.size(), "), but has ", numbers});
    c.atLeast(name, numbers, 1);
  }
  for (const Size &size : sizes)
    c.need(!c || Constraints::compute(size).value_or(1) > 0,
           {"each size of its window to be positive, but has ", size});
  return bool(c);
}

Size Window::countPlaces(size_t index, Size size) const {
  auto dilate = [&](Size size, Numbers dilations) {
    if (dilations.empty() || dilations[index] == 1)
      return size;
    return max((size - 1) * dilations[index] + 1, 0);
  };
  size = dilate(size, inputDilations);
  if (!padding.empty())
    size = size + padding[2 * index] + padding[2 * index + 1];
  return max(floorDiv(size - dilate(sizes[index], windowDilations),
                      strides.empty() ? 1 : strides[index]) +
                 1,
             0);
}

static bool constrainInputs(Constraints &c, ValueRange inputs) {
  if (c.need(!inputs.empty(), {"at least one input"}))
    for (Value input : inputs.drop_front())
      c.sameShape(input, inputs[0]);
  return bool(c);
}

void ReduceOp::constrain(Constraints &c) {
  c.need(getNumOperands() % 2 == 0, {"an init value for each input"}); // C3
  if (!constrainInputs(c, getInputs()))                                // C1
    return;
  Value input = getOperand(0);
  c.dimsIn("'dimensions'", getDimensions(), input); // C4, C5
  Shape kept;
  for (int64_t index : llvm::seq(rankOf(input)))
    if (!llvm::is_contained(getDimensions(), index))
      kept.push_back(dim(input, index));
  constrainReducer(c, getBody(), getInputs(), getResults(), getInitValues(),
                   kept); // C2, C6, C8
  for (Value result : getResults())
    c.shape(result, kept); // C7
}

static Shape slideOver(Constraints &c, const Window &window, Value input) {
  Shape shape;
  if (window.check(c))
    for (int64_t index : llvm::seq(rankOf(input)))
      shape.push_back(window.countPlaces(index, dim(input, index)));
  return shape;
}

void ReduceWindowOp::constrain(Constraints &c) {
  c.need(getNumOperands() % 2 == 0, {"an init value for each input"}); // C1
  if (!constrainInputs(c, getInputs()))                                // C2
    return;
  c.perDim("'window_dimensions'", getWindowDimensions(), getOperand(0)); // C4
  Window window{Shape(getWindowDimensions()), orEmpty(getWindowStrides()),
                orEmpty(getBaseDilations()), orEmpty(getWindowDilations())};
  window.setPadding(c, getPaddingAttr());            // C12
  Shape shape = slideOver(c, window, getOperand(0)); // C5-C11
  constrainReducer(c, getBody(), getInputs(), getResults(), getInitValues(),
                   window.sizes); // C3, C13, C16
  for (Value result : getResults())
    c.shape(result, shape); // C14, C15
}

static void needPredicate(Constraints &c, Value value) {
  c.rank(value, 0);
  c.element(value, IntegerType::get(value.getContext(), 1));
}

void SelectAndScatterOp::constrain(Constraints &c) {
  Value operand = getOperand();
  if (!constrainSignature(c, getSelect(), 2, 1)) // C9
    return;
  for (Value argument : getSelect().getArguments()) {
    c.rank(argument, 0);
    needSameKind(c, argument, operand);
  }
  needPredicate(c, getReturned(getSelect())[0]);
  constrainReducer(c, getScatter(), getSource(), getResult(),
                   getInitValue()); // C3, C10, C12
  c.perDim("'window_dimensions'", orEmpty(getWindowDimensions()),
           operand); // C4
  Window window{Shape(orEmpty(getWindowDimensions())),
                orEmpty(getWindowStrides())};
  window.setPadding(c, getPaddingAttr());              // C8
  needSameKind(c, getSource(), operand);               // C1
  c.shape(getSource(), slideOver(c, window, operand)); // C2, C5-C7
  c.sameShape(getResult(), operand);                   // C11
}

void MapOp::constrain(Constraints &c) {
  if (!constrainInputs(c, getInputs()) ||                     // C1, C2
      !constrainSignature(c, getBody(), getNumOperands(), 1)) // C4
    return;
  for (Value input : getInputs())
    c.sameShape(getResult(), input);
  c.perDim("'dimensions'", getDimensions(), getOperand(0)); // C3
  c.dimsIn("'dimensions'", getDimensions(), getOperand(0));
  c.sorted("'dimensions'", getDimensions());
  for (auto [argument, input] :
       llvm::zip(getBody().getArguments(), getInputs())) {
    c.rank(argument, 0);
    c.sameElements(argument, input);
  }
  c.rank(getReturned(getBody())[0], 0);
  c.sameElements(getResult(), getReturned(getBody())[0]);
}

void SortOp::constrain(Constraints &c) {
  c.count("results", getNumResults(), getNumOperands());
  if (!constrainInputs(c, getInputs()) ||                         // C1, C3
      !constrainSignature(c, getBody(), 2 * getNumOperands(), 1)) // C5
    return;
  int64_t along = getDimension().value_or(-1), rank = rankOf(getOperand(0));
  c.need(along >= -rank && along < rank, // C4
         {"'dimension' to lie within the rank of ", getOperand(0), " (", rank,
          "), but has ", along});
  for (BlockArgument argument : getBody().getArguments()) {
    c.rank(argument, 0);
    c.sameElements(argument, getOperand(argument.getArgNumber() / 2));
  }
  needPredicate(c, getReturned(getBody())[0]);
  for (auto [result, input] : llvm::zip(getResults(), getInputs())) {
    c.sameType(result, input); // C2
    if (input != getOperand(0))
      c.sameShape(result, getOperand(0));
  }
}

} // namespace tlsp::hlo
