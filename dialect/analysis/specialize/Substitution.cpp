// What is tied to what is read from the original, which stays valid. The new
// types go into the draft. Each size and element type changes at most once.

#include "dialect/analysis/specialize/Substitution.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/shapes/ops/OpRules.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include <queue>

using namespace mlir;
using namespace tlsp;

/// Empty for a scalar.
static ArrayRef<int64_t> getSizes(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() ? shaped.getShape() : ArrayRef<int64_t>();
}

static Type withElements(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

bool tlsp::canSubstitute(Type now, Type old) {
  if (!isTensorOrMemRef(now) || !isTensorOrMemRef(old))
    return now.isIntOrFloat() && old.isIntOrFloat();
  return getSizes(now).size() == getSizes(old).size() &&
         cast<ShapedType>(now).hasRank() && cast<ShapedType>(old).hasRank() &&
         withElements(withShape(old, getSizes(now)),
                      getElementTypeOrSelf(now)) == now;
}

static bool converts(Operation *op) {
  return !isAnyCast(op) &&
         (isa<CastOpInterface, UnrealizedConversionCastOp>(op) ||
          isHlo(op, "convert") || op->getName().getStringRef() == "tosa.cast");
}

/// Null if the constant cannot have that type.
static Attribute convertLiteral(Attribute literal, Type type) {
  Type to = getElementTypeOrSelf(type);
  auto convert = [&](Attribute number) -> Attribute {
    if (auto real = dyn_cast<FloatAttr>(number); real && isa<FloatType>(to))
      return FloatAttr::get(to, real.getValueAsDouble());
    auto integer = dyn_cast<IntegerAttr>(number);
    if (!integer || !integer.getType().isSignlessInteger() ||
        !to.isSignlessInteger() ||
        !integer.getValue().isSignedIntN(to.getIntOrFloatBitWidth()))
      return cast<TypedAttr>(number).getType() == to ? number : nullptr;
    return IntegerAttr::get(
        to, integer.getValue().sextOrTrunc(to.getIntOrFloatBitWidth()));
  };
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(literal);
  if (!dense)
    return isa<FloatAttr, IntegerAttr>(literal) ? convert(literal) : nullptr;
  auto shaped = cast<ShapedType>(type);
  if (!shaped.hasStaticShape() ||
      !dense.getElementType().isIntOrIndexOrFloat() ||
      (!dense.isSplat() && shaped.getShape() != dense.getType().getShape()))
    return {};
  auto numbers =
      dense.isSplat()
          ? SmallVector{convert(dense.getSplatValue<Attribute>())}
          : llvm::map_to_vector(dense.getValues<Attribute>(), convert);
  return llvm::is_contained(numbers, nullptr)
             ? nullptr
             : DenseElementsAttr::get(shaped, numbers);
}

namespace {

class Substitution : SizeListener {
public:
  Substitution(Draft &draft, Operation *function, Symbols &symbols)
      : draft(draft), flow(symbols, function) {
    flow.maxFunctions = flow.maxCallingFunctions = SIZE_MAX;
  }

  void change(Value value, Type type);
  void spread();
  std::optional<Contradiction> finish();

private:
  Type getType(Value value) { return draft.getCurrent(value).getType(); }
  void tieSizes(Quantity a, Quantity b);
  void tieElements(Value a, Value b);
  void tieTypes(Value a, Value b);
  void tie(Operation *op);
  void deriveSizes(Operation *op);

  void equal(const Size &a, const Size &b) override {
    const Size::Term *one = a.getLeaf(), *other = b.getLeaf();
    if (one && other && one->kind == Size::Kind::Dim &&
        other->kind == Size::Kind::Dim)
      tieSizes(getQuantity(*one), getQuantity(*other));
  }
  void oneOrEqual(const Size &a, const Size &b) override { equal(a, b); }
  void atMost(const Size &, const Size &) override {}
  void sameCount(Value, Value) override {}

  Draft &draft;
  Flow flow;
  std::queue<Value> changed;
  llvm::SetVector<Operation *> touched;
};

} // namespace

void Substitution::change(Value value, Type type) {
  draft.getCurrent(value).setType(type);
  changed.push(value);
}

/// Of two that were equal, the one that has not changed follows the other.
void Substitution::tieSizes(Quantity a, Quantity b) {
  auto getNow = [&](Quantity size) {
    return getSizes(getType(size.value))[size.dim];
  };
  std::optional<int64_t> written = a.getWritten();
  if (written != b.getWritten() || getNow(a) == getNow(b))
    return;
  int64_t old = written.value_or(ShapedType::kDynamic);
  if (getNow(b) != old)
    std::swap(a, b);
  if (getNow(b) != old || !isTensorOrMemRef(b.value.getType()))
    return;
  SmallVector<int64_t> sizes(getSizes(getType(b.value)));
  sizes[b.dim] = getNow(a);
  change(b.value, withShape(getType(b.value), sizes));
}

void Substitution::tieElements(Value a, Value b) {
  Type old = getElementTypeOrSelf(a);
  auto getNow = [&](Value v) { return getElementTypeOrSelf(getType(v)); };
  if (getNow(b) != old)
    std::swap(a, b);
  if (getElementTypeOrSelf(a) == getElementTypeOrSelf(b) && getNow(b) == old &&
      getNow(a) != old)
    change(b, withElements(getType(b), getNow(a)));
}

void Substitution::tieTypes(Value a, Value b) {
  tieElements(a, b);
  for (unsigned dim : llvm::seq<unsigned>(std::min(
           getSizes(a.getType()).size(), getSizes(b.getType()).size())))
    tieSizes(Quantity::size(a, dim), Quantity::size(b, dim));
}

/// Asks the shape analysis for each size of a result, as if it were a `?`.
void Substitution::deriveSizes(Operation *op) {
  auto keepsSizes = [&](Value value) {
    return getSizes(getType(value)) == getSizes(value.getType());
  };
  if (llvm::all_of(op->getOperands(), keepsSizes) ||
      isa<DestinationStyleOpInterface>(op) || getDynamicSizes(op) ||
      isa<OffsetSizeAndStrideOpInterface>(op) ||
      op->getName().stripDialect() == "expand_shape")
    return;
  for (Value result : op->getResults()) {
    Value copy = draft.getCurrent(result);
    for (auto [dim, old] : llvm::enumerate(getSizes(result.getType()))) {
      Type type = copy.getType();
      SmallVector<int64_t> sizes(getSizes(type));
      if (!isTensorOrMemRef(type) || ShapedType::isDynamic(old) ||
          std::exchange(sizes[dim], ShapedType::kDynamic) != old)
        continue;
      copy.setType(withShape(type, sizes));
      Symbols none;
      ShapeAnalysis analysis(none);
      analysis.lookOnlyNearby();
      sizes[dim] = analysis.getNumber(Quantity::size(copy, dim)).value_or(old);
      copy.setType(type);
      if (sizes[dim] != old)
        change(result, withShape(type, sizes));
    }
  }
}

void Substitution::tie(Operation *op) {
  touched.insert(op);
  if (isAnyCast(op))
    return tieTypes(op->getOperand(0), op->getResult(0));
  if (isUnchecked(op) ||
      isa<FunctionOpInterface, CallOpInterface, RegionBranchOpInterface,
          BranchOpInterface>(op) ||
      isHlo(op, "while") || isHlo(op, "if") || isHlo(op, "case") ||
      isa<UnrealizedConversionCastOp>(op))
    return;
  stateRules(op, *this);
  for (OpResult result : op->getResults()) {
    for (unsigned dim : llvm::seq<unsigned>(getSizes(result.getType()).size()))
      for (Quantity size : getBroadcastDims(op, dim))
        tieSizes(size, Quantity::size(result, dim));
    if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
      tieTypes(result, writer.getTiedOpOperand(result)->get());
  }
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      llvm::append_range(values, block.getArguments());
      llvm::append_range(values, block.back().getOperands());
    }
  const Value *retyped = llvm::find_if(values, [&](Value value) {
    return getElementTypeOrSelf(getType(value)) != getElementTypeOrSelf(value);
  });
  if (retyped != values.end() && !converts(op))
    for (Value value : values)
      tieElements(*retyped, value);
}

/// Equal sizes go first: a sum, say, needs all its operands to agree.
void Substitution::spread() {
  llvm::SetVector<Operation *> underived;
  while (!changed.empty() || !underived.empty()) {
    if (changed.empty()) {
      deriveSizes(underived.pop_back_val());
      continue;
    }
    Value value = changed.front();
    changed.pop();
    for (OpOperand *source : flow.getSources(value))
      tieTypes(value, source->get());
    tie(isa<OpResult>(value) ? value.getDefiningOp()
                             : value.getParentBlock()->getParentOp());
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      for (Value target : flow.getTargets(use))
        tieTypes(value, target);
      tie(user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user);
      if (touched.insert(user); canRetype(user))
        underived.insert(user);
    }
  }
}

std::optional<Contradiction> Substitution::finish() {
  IRRewriter rewriter(draft.getRoot()->getContext(), draft.getListener());
  for (Operation *original : touched) {
    Operation *op = draft.getCopy(original);
    if (isUnchecked(op))
      return Contradiction{original, "is not checked, so its types must stay"};
    if (Attribute literal = eval::getLiteral(op)) {
      literal = convertLiteral(literal, op->getResult(0).getType());
      if (!literal)
        return Contradiction{original, "has no value of the new type"};
      op->setAttr(op->getAttr("value") ? "value" : "values", literal);
    } else if (isa<FunctionOpInterface>(op)) {
      updateSignature(op);
    } else if (converts(original) && op->getNumOperands() == 1 &&
               op->getOperandTypes() == op->getResultTypes()) {
      rewriter.replaceOp(op, op->getOperands());
    }
  }
  for (Operation *original : touched)
    if (Operation *op = draft.getCopy(original))
      if (std::string why = explainInvalid(op); !why.empty())
        return Contradiction{original, "cannot take the new type: " + why};
  return std::nullopt;
}

std::optional<Contradiction> tlsp::substitute(Draft &draft, Operation *function,
                                              ArrayRef<ValueBinding> bindings,
                                              Symbols &symbols) {
  Substitution substitution(draft, function, symbols);
  for (const ValueBinding &binding : bindings)
    substitution.change(binding.value, binding.type);
  substitution.spread();
  return substitution.finish();
}
