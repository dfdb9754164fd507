// Arithmetic on integers, and element by element on small tensors and shapes.
// Sums and products wrap around, unless a flag or the ranges say otherwise.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

namespace {
enum class Action : uint8_t {
  Apply,
  /// These read their operands without a sign.
  ApplyUnsigned,
  DivideUnsigned,
  Subtract,
  Convert,
  ConvertUnsigned,
  Compare,
  Select,
  Negate,
  Abs,
  Sign,
  Clamp,
  /// These are followed on `i1` only.
  And,
  Or,
  Xor,
  Not,
};

struct Meaning {
  Action action;
  Operator op = Operator::Add;
};
} // namespace

static const llvm::StringMap<Meaning> &getMeanings() {
  using enum Action;
  static const std::pair<StringRef, Meaning> rows[] = {
      {"arith.addi index.add shape.add stablehlo.add tosa.add_shape",
       {Apply, Operator::Add}},
      {"arith.muli index.mul shape.mul stablehlo.multiply tosa.mul_shape",
       {Apply, Operator::Mul}},
      {"arith.subi index.sub stablehlo.subtract tosa.sub_shape", {Subtract}},
      {"arith.minsi index.mins shape.min stablehlo.minimum tosa.min_shape",
       {Apply, Operator::Min}},
      {"arith.maxsi index.maxs shape.max stablehlo.maximum tosa.max_shape",
       {Apply, Operator::Max}},
      {"arith.minui index.minu", {ApplyUnsigned, Operator::Min}},
      {"arith.maxui index.maxu", {ApplyUnsigned, Operator::Max}},
      {"arith.divsi index.divs stablehlo.divide", {Apply, Operator::Quotient}},
      {"arith.remsi index.rems stablehlo.remainder",
       {Apply, Operator::Remainder}},
      {"arith.floordivsi index.floordivs shape.div tosa.div_floor_shape",
       {Apply, Operator::FloorDiv}},
      {"arith.ceildivsi index.ceildivs tosa.div_ceil_shape",
       {Apply, Operator::CeilDiv}},
      {"tosa.mod_shape", {Apply, Operator::Mod}},
      {"arith.divui index.divu", {DivideUnsigned, Operator::FloorDiv}},
      {"arith.ceildivui index.ceildivu", {DivideUnsigned, Operator::CeilDiv}},
      {"arith.remui index.remu", {ApplyUnsigned, Operator::Mod}},
      {"shape.meet", {Apply, Operator::AllOf}},
      {"arith.index_cast arith.extsi arith.trunci index.casts "
       "shape.index_to_size shape.size_to_index shape.to_extent_tensor "
       "shape.from_extent_tensor shape.value_as_shape stablehlo.convert",
       {Convert}},
      {"arith.index_castui arith.extui index.castu", {ConvertUnsigned}},
      {"arith.cmpi index.cmp stablehlo.compare", {Compare}},
      {"arith.select stablehlo.select", {Select}},
      {"stablehlo.negate", {Negate}},
      {"math.absi stablehlo.abs", {Abs}},
      {"stablehlo.sign", {Sign}},
      {"stablehlo.clamp", {Clamp}},
      {"arith.andi stablehlo.and", {And}},
      {"arith.ori stablehlo.or", {Or}},
      {"arith.xori stablehlo.xor", {Xor}},
      {"stablehlo.not", {Not}},
  };
  static const llvm::StringMap<Meaning> meanings = [] {
    llvm::StringMap<Meaning> all;
    for (auto [names, meaning] : rows)
      for (StringRef name : llvm::split(names, ' '))
        all[name] = meaning;
    return all;
  }();
  return meanings;
}

static bool isBoolean(Value value) {
  return getElementTypeOrSelf(value).isInteger(1);
}

/// "eq", "slt" or "uge".
static std::string getPredicate(Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return stringifyEnum(compare.getPredicate()).str();
  if (auto compare = dyn_cast<index::CmpOp>(op))
    return stringifyEnum(compare.getPred()).str();
  return getHloPredicate(op);
}

namespace {
class Computation {
public:
  Computation(FormulaGraph &graph, Quantity result)
      : graph(graph), result(result), op(result.value.getDefiningOp()) {}

  Node *define(Meaning meaning) {
    switch (meaning.action) {
    case Action::Compare:
      return compare();
    case Action::Select:
      return graph.choose(operand(0), operand(1), operand(2));
    case Action::Convert:
    case Action::ConvertUnsigned:
      return convert(meaning.action == Action::Convert);
    default:
      if (isBoolean(result.value))
        return defineLogic(meaning.action);
      Node *number = defineNumber(meaning);
      return number ? narrow(number) : nullptr;
    }
  }

private:
  /// A tensor of rank 0 stands for each element.
  Node *operand(unsigned number) {
    Value value = op->getOperand(number);
    auto type = dyn_cast<RankedTensorType>(value.getType());
    return graph.element(value, type && !type.getRank() ? 0 : result.dim);
  }
  Node *withoutSign(unsigned number, Operator read = Operator::Unsigned) {
    return graph.make(read, operand(number));
  }
  Node *invert(Node *condition) {
    return graph.subtract(graph.constant(1), condition);
  }
  Node *isAtLeast(Node *a, Node *b) {
    return graph.make(Operator::IsNonNegative, graph.subtract(a, b));
  }
  Node *narrow(Node *number) {
    Extent range = getIntegerRange(result.value.getType());
    return range == Extent::any()
               ? number
               : graph.make(Operator::Narrow, {number, graph.given(range)});
  }
  Operator wrapping(Operator exact) {
    if (!mayWrap(op) || (exact != Operator::Add && exact != Operator::Mul))
      return exact;
    return exact == Operator::Add ? Operator::WrappingAdd
                                  : Operator::WrappingMul;
  }
  Node *negate(Node *a) {
    return graph.make(wrapping(Operator::Mul), {a, graph.constant(-1)});
  }

  Node *convert(bool isSigned) {
    bool isHlo = op->getName().getDialectNamespace() == "stablehlo";
    if (isBoolean(result.value))
      return isHlo ? invert(graph.make(Operator::IsZero, operand(0))) : nullptr;
    if (isBoolean(op->getOperand(0)) && isSigned && !isHlo)
      return graph.negate(operand(0));
    return narrow(isSigned ? operand(0) : withoutSign(0));
  }

  Node *compare() {
    std::string predicate = getPredicate(op);
    StringRef relation = StringRef(predicate).take_back(2);
    bool isUnsigned = predicate.front() == 'u';
    if (predicate.front() == 's' && isBoolean(op->getOperand(0)))
      return nullptr;
    Node *a = isUnsigned ? withoutSign(0) : operand(0);
    Node *b = isUnsigned ? withoutSign(1) : operand(1);
    if (relation == "le" || relation == "gt")
      std::swap(a, b);
    if (relation == "ge" || relation == "le")
      return isAtLeast(a, b);
    if (relation == "gt" || relation == "lt")
      return isAtLeast(graph.subtract(b, a), graph.constant(1));
    Node *equal = graph.make(Operator::IsZero, graph.subtract(a, b));
    return relation == "eq" ? equal : invert(equal);
  }

  Node *defineLogic(Action action) {
    switch (action) {
    case Action::And:
      return graph.make(Operator::Mul, {operand(0), operand(1)});
    case Action::Or:
      return graph.make(Operator::Max, {operand(0), operand(1)});
    case Action::Xor:
      return invert(
          graph.make(Operator::IsZero, graph.subtract(operand(0), operand(1))));
    case Action::Not:
      return invert(operand(0));
    default:
      return nullptr;
    }
  }

  Node *defineNumber(Meaning meaning) {
    switch (meaning.action) {
    case Action::Apply:
      return graph.make(wrapping(meaning.op), {operand(0), operand(1)});
    case Action::ApplyUnsigned:
      return graph.make(meaning.op, {withoutSign(0), withoutSign(1)});
    case Action::DivideUnsigned:
      return graph.make(meaning.op, {withoutSign(0, Operator::UnsignedSize),
                                     withoutSign(1, Operator::UnsignedSize)});
    case Action::Subtract:
      return graph.make(wrapping(Operator::Add),
                        {operand(0), negate(operand(1))});
    case Action::Negate:
      return negate(operand(0));
    case Action::Abs:
      return graph.make(Operator::Max, {operand(0), negate(operand(0))});
    case Action::Sign: {
      Node *one = graph.constant(1);
      return graph.subtract(isAtLeast(operand(0), one),
                            isAtLeast(graph.negate(operand(0)), one));
    }
    case Action::Clamp:
      return graph.make(
          Operator::Min,
          {graph.make(Operator::Max, {operand(1), operand(0)}), operand(2)});
    default:
      return nullptr;
    }
  }

  FormulaGraph &graph;
  Quantity result;
  Operation *op;
};
} // namespace

bool tlsp::mayWrap(Operation *op) {
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    return !flagged.hasNoSignedWrap();
  return llvm::is_contained({"affine", "index", "stablehlo"},
                            op->getName().getDialectNamespace());
}

/// Our ranges hold all values of such a type.
static bool isFollowed(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  return (isNumber(type) || holdsNumbers(type)) &&
         (!integer || integer.getWidth() <= 64 - integer.isUnsigned());
}

Node *tlsp::defineArithmetic(FormulaGraph &graph, Quantity quantity) {
  Operation *op = quantity.value.getDefiningOp();
  auto found = getMeanings().find(op->getName().getStringRef());
  if (found == getMeanings().end() || !op->isRegistered() ||
      !llvm::all_of(op->getOperandTypes(), isFollowed) ||
      !isFollowed(quantity.value.getType()))
    return nullptr;
  return Computation(graph, quantity).define(found->second);
}
