#include "dialect/stablehlo/rules/Constraints.h"
#include "dialect/stablehlo/StablehloOps.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using Known = std::optional<int64_t>;

namespace tlsp::hlo {
using Kind = Size::Kind;

LogicalResult verifyConstraints(Operation *op) {
  Constraints constraints(op, nullptr);
  // The rules of an op with regions look at what those return.
  for (Region &region : op->getRegions())
    if (!isa<CompositeOp>(op))
      constraints.need(!region.front().empty() &&
                           (isa<ReturnOp>(region.front().back()) ||
                            !region.front().back().isRegistered()),
                       {"each region to end with stablehlo.return"});
  if (constraints)
    cast<ConstrainedOp>(op).constrain(constraints);
  return failure(constraints.hasFailed());
}

bool stateSizeRules(Operation *op, SizeListener &listener) {
  auto constrained = dyn_cast<ConstrainedOp>(op);
  if (!constrained)
    return false;
  Constraints constraints(op, &listener);
  constrained.constrain(constraints);
  return true;
}

Shape dimsOf(Value tensor) {
  Shape dims;
  for (int64_t index : llvm::seq(rankOf(tensor)))
    dims.push_back(dim(tensor, index));
  return dims;
}

bool isConstant(Value value) {
  Operation *producer = value.getDefiningOp();
  return producer && producer->hasTrait<OpTrait::ConstantLike>();
}

ValueRange getReturned(Region &region) {
  return region.front().back().getOperands();
}

static bool areCompatibleElements(Type a, Type b) {
  return a == b || getElementKind(a) == Quantized ||
         getElementKind(b) == Quantized;
}

static bool areCompatibleShapes(RankedTensorType a, RankedTensorType b) {
  auto fits = [](RankedTensorType type, int64_t dim, int64_t size) {
    int64_t bound = getBound(type, dim);
    return type.isDynamicDim(dim) &&
           (ShapedType::isDynamic(bound) || size <= bound);
  };
  if (a.getRank() != b.getRank())
    return false;
  for (auto [dim, first, second] : llvm::enumerate(a.getShape(), b.getShape()))
    if (first != second && !fits(a, dim, second) && !fits(b, dim, first))
      return false;
  return true;
}

bool areCompatible(Type a, Type b) {
  if (a == b)
    return true;
  if (isa<TupleType>(a) && isa<TupleType>(b))
    return llvm::equal(cast<TupleType>(a).getTypes(),
                       cast<TupleType>(b).getTypes(), areCompatible);
  auto first = dyn_cast<RankedTensorType>(a),
       second = dyn_cast<RankedTensorType>(b);
  return first && second && areCompatibleShapes(first, second) &&
         areCompatibleElements(first.getElementType(), second.getElementType());
}

// Computing sizes

static Known computeLeaf(const Size::Term &term) {
  if (term.kind == Kind::Number)
    return term.number;
  if (term.kind == Kind::Dim) {
    int64_t size = typeOf(term.value).getDimSize(term.number);
    return ShapedType::isDynamic(size) ? Known() : size;
  }
  if (!isConstant(term.value))
    return {};
  // The constant may be invalid, so its folder is not safe to call.
  auto elements =
      term.value.getDefiningOp()->getAttrOfType<DenseIntElementsAttr>("value");
  if (!elements || term.number >= elements.getNumElements())
    return {};
  return elements.getValues<APInt>()[term.number].trySExtValue();
}

static Known combine(Kind kind, Known a, Known b) {
  if (!a || !b)
    return {};
  switch (kind) {
  case Kind::Add:
    return llvm::checkedAdd(*a, *b);
  case Kind::Sub:
    return llvm::checkedSub(*a, *b);
  case Kind::Mul:
    return llvm::checkedMul(*a, *b);
  case Kind::FloorDiv:
    return *b > 0 ? llvm::divideFloorSigned(*a, *b) : Known();
  default:
    return std::max(*a, *b);
  }
}

Known Constraints::compute(const Size &size) {
  if (const Size::Term *leaf = size.getLeaf())
    return computeLeaf(*leaf);
  return size.evaluate(computeLeaf, combine);
}

// Messages

static std::string describe(Operation *op, Value value) {
  if (value.getDefiningOp() == op)
    return "result #" + llvm::utostr(cast<OpResult>(value).getResultNumber());
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get() == value)
      return "operand #" + llvm::utostr(operand.getOperandNumber());
  for (Region &region : op->getRegions()) {
    std::string where =
        op->getNumRegions() == 1
            ? "its body"
            : "region #" + llvm::utostr(region.getRegionNumber());
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && argument.getParentRegion() == &region)
      return llvm::formatv("argument #{0} of {1}", argument.getArgNumber(),
                           where);
    for (auto [index, returned] : llvm::enumerate(getReturned(region)))
      if (returned == value)
        return llvm::formatv("value #{0} that {1} returns", index, where);
  }
  return "a value";
}

/// `dim 1 of operand #0 (16)`, or `7 (4 + 3)`.
static std::string describe(Operation *op, const Size &size) {
  std::string number = llvm::itostr(Constraints::compute(size).value_or(0));
  if (const Size::Term *leaf = size.getLeaf())
    return leaf->kind == Kind::Number
               ? number
               : llvm::formatv("{0} {1} of {2} ({3})",
                               leaf->kind == Kind::Dim ? "dim" : "element",
                               leaf->number, describe(op, leaf->value), number);
  auto group = [](const std::string &text) {
    return StringRef(text).contains(' ') ? "(" + text + ")" : text;
  };
  std::string formula = size.evaluate(
      [](const Size::Term &term) {
        return llvm::itostr(computeLeaf(term).value_or(0));
      },
      [&](Kind kind, const std::string &a, const std::string &b) {
        if (kind == Kind::Add || kind == Kind::Sub)
          return a + (kind == Kind::Add ? " + " + b : " - " + group(b));
        // It only keeps a size from being negative.
        if (kind == Kind::Max)
          return a;
        return group(a) + (kind == Kind::Mul ? " * " : " floordiv ") + group(b);
      });
  return number == "0" || formula == number ? number : number + " = " + formula;
}

void Constraints::fail(std::initializer_list<Piece> message) {
  isFailed = true;
  if (listener)
    return;
  InFlightDiagnostic error = op->emitOpError("needs ");
  for (const Piece &piece : message)
    std::visit(llvm::makeVisitor(
                   [&](StringRef text) { error << text; },
                   [&](int64_t number) { error << number; },
                   [&](Numbers numbers) { error << "[" << numbers << "]"; },
                   [&](Type type) { error << type; },
                   [&](Value value) { error << describe(op, value); },
                   [&](const Size *size) { error << describe(op, *size); }),
               piece.content);
}

// Attributes and counts

bool Constraints::count(StringRef what, size_t actual, size_t expected) {
  return need(actual == expected, {"the number of ", what, " to be ", expected,
                                   ", but it is ", actual});
}

bool Constraints::atLeast(StringRef name, Numbers numbers, int64_t least) {
  for (int64_t number : numbers)
    need(number >= least,
         {name, " to be at least ", least, ", but has ", number});
  return bool(*this);
}

bool Constraints::sorted(StringRef name, Numbers numbers) {
  return need(llvm::is_sorted(numbers),
              {name, " in ascending order, but has ", numbers});
}

bool Constraints::dimsIn(StringRef name, Numbers dims, Value tensor) {
  llvm::SmallBitVector seen(rankOf(tensor));
  for (int64_t dim : dims) {
    if (!need(dim >= 0 && dim < rankOf(tensor),
              {name, " to lie within the rank of ", tensor, " (",
               rankOf(tensor), "), but has ", dim}) ||
        !need(!seen[dim], {"each dim of ", tensor, " at most once in ", name,
                           ", but has ", dim, " twice"}))
      break;
    seen.set(dim);
  }
  return bool(*this);
}

bool Constraints::perDim(StringRef name, Numbers numbers, Value tensor) {
  return need(std::ssize(numbers) == rankOf(tensor),
              {name, " to have an entry for each dim of ", tensor, " (",
               rankOf(tensor), "), but has ", numbers});
}

// Types

bool Constraints::rank(Value tensor, int64_t rank) {
  return need(rankOf(tensor) == rank, {tensor, " to have rank ", rank,
                                       ", but it is ", tensor.getType()});
}

bool Constraints::element(Value tensor, Type element) {
  return need(areCompatibleElements(elementOf(tensor), element),
              {tensor, " to have elements of type ", element, ", but it is ",
               tensor.getType()});
}

bool Constraints::sameElements(Value a, Value b) {
  return need(areCompatibleElements(elementOf(a), elementOf(b)),
              {a, " and ", b, " to have the same element type, but they have ",
               elementOf(a), " and ", elementOf(b)});
}

bool Constraints::listOf(Value tensor, int64_t count) {
  return need(typeOf(tensor).getShape() == Numbers(count),
              {tensor, " to have rank 1 and size ", count, ", but it is ",
               tensor.getType()});
}

bool Constraints::compatible(Value value, Type type) {
  return areCompatible(value.getType(), type) ? bool(*this)
                                              : identical(value, type);
}

bool Constraints::identical(Value value, Type type) {
  return need(value.getType() == type,
              {value, " to be ", type, ", but it is ", value.getType()});
}

bool Constraints::compatible(StringRef what, ValueRange values,
                             ValueRange others) {
  count(what, values.size(), others.size());
  for (auto [a, b] : llvm::zip(values, others))
    need(areCompatible(a.getType(), b.getType()),
         {a, " and ", b, " to have the same type, but they are ", a.getType(),
          " and ", b.getType()});
  return bool(*this);
}

// Sizes

/// Whether the relation holds, or one of the sizes is not known.
static bool mayHold(const Size &a, const Size &b,
                    function_ref<bool(int64_t, int64_t)> relation) {
  Known first = Constraints::compute(a);
  Known second = first ? Constraints::compute(b) : Known();
  return !second || relation(*first, *second);
}

bool Constraints::equal(const Size &a, const Size &b) {
  if (*this && listener)
    listener->equal(a, b);
  else if (*this)
    need(mayHold(a, b, std::equal_to()), {a, " to equal ", b});
  return bool(*this);
}

bool Constraints::oneOrEqual(const Size &a, const Size &b) {
  if (*this && listener)
    listener->oneOrEqual(a, b);
  else if (*this)
    need(mayHold(a, b, [](int64_t x, int64_t y) { return x == 1 || x == y; }),
         {a, " to be 1 or to equal ", b});
  return bool(*this);
}

bool Constraints::atMost(const Size &a, const Size &b) {
  if (*this && listener)
    listener->atMost(a, b);
  else if (*this)
    need(mayHold(a, b, std::less_equal()), {a, " to be at most ", b});
  return bool(*this);
}

bool Constraints::multiple(const Size &a, const Size &b) {
  if (*this && !listener)
    need(
        mayHold(a, b, [](int64_t x, int64_t y) { return y > 0 && x % y == 0; }),
        {a, " to be a multiple of ", b});
  return bool(*this);
}

static Known countElements(Value tensor) {
  Known count = 1;
  for (int64_t size : typeOf(tensor).getShape())
    count = combine(Kind::Mul, count, size < 0 ? Known() : size);
  return count;
}

bool Constraints::sameCount(Value result, Value operand) {
  if (*this && listener)
    listener->sameCount(result, operand);
  else if (Known after = countElements(result), before = countElements(operand);
           after && before)
    need(after == before, {result, " to have as many elements as ", operand,
                           ", but ", result.getType(), " has ", *after, " and ",
                           operand.getType(), " has ", *before});
  return bool(*this);
}

bool Constraints::shape(Value tensor, ArrayRef<Size> sizes) {
  rank(tensor, sizes.size());
  for (auto [index, size] : llvm::enumerate(sizes))
    equal(dim(tensor, index), size);
  return bool(*this);
}

bool Constraints::sameShape(Value a, Value b) {
  if (listener)
    return shape(a, dimsOf(b));
  return need(a.getType() == b.getType() ||
                  areCompatibleShapes(typeOf(a), typeOf(b)),
              {a, " and ", b, " to have the same shape, but they are ",
               a.getType(), " and ", b.getType()});
}

} // namespace tlsp::hlo
