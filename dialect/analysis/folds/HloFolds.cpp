#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp;
using Numbers = SmallVector<int64_t>;

Operation *tlsp::buildHlo(OpBuilder &builder, Location location, StringRef name,
                          TypeRange types, ValueRange operands,
                          ArrayRef<NamedAttribute> attributes,
                          unsigned regions) {
  OperationState state(location, ("stablehlo." + name).str(), operands, types,
                       attributes);
  while (regions--)
    state.addRegion();
  return builder.create(state);
}

static ShapedType getShaped(Value value) {
  return cast<ShapedType>(value.getType());
}

static bool isBroadcast(Operation *op) {
  return isHlo(op, "broadcast_in_dim") || isHlo(op, "dynamic_broadcast_in_dim");
}

static bool isReshape(Operation *op) {
  return isHlo(op, "reshape") || isHlo(op, "dynamic_reshape");
}

static StringRef getDimsName(Operation *op) {
  return isBroadcast(op) ? "broadcast_dimensions" : "permutation";
}

/// Empty for a convert or a reshape.
static ArrayRef<int64_t> getDims(Operation *op) {
  auto dims = op->getAttrOfType<DenseI64ArrayAttr>(getDimsName(op));
  return dims ? dims.asArrayRef() : ArrayRef<int64_t>();
}

static bool isIdle(Operation *op, Value source, ArrayRef<int64_t> dims) {
  return source.getType() == op->getResult(0).getType() &&
         llvm::is_sorted(dims) &&
         (isHlo(op, "convert") || isHlo(op, "transpose") ||
          getShaped(source).hasStaticShape());
}

bool tlsp::isIdle(Operation *op) {
  return (isHlo(op, "convert") || isHlo(op, "transpose") || isBroadcast(op) ||
          isReshape(op)) &&
         ::isIdle(op, op->getOperand(0), getDims(op));
}

bool tlsp::keepsOperandShape(ShapeAnalysis &analysis, Operation *op) {
  if (!(isBroadcast(op) || isReshape(op)) || op->getNumOperands() != 2)
    return false;
  Value source = op->getOperand(0);
  ShapedType type = getShaped(source);
  return type == op->getResult(0).getType() && llvm::is_sorted(getDims(op)) &&
         llvm::all_of(llvm::seq<unsigned>(type.getRank()), [&](unsigned dim) {
           return !type.isDynamicDim(dim) ||
                  analysis.areEqual(Quantity::size(source, dim),
                                    Quantity::element(op->getOperand(1), dim));
         });
}

/// Whether `wide` has every value of `narrow`.
static bool holdsAll(Type wide, Type narrow) {
  if (!wide.isIntOrFloat() || !narrow.isIntOrFloat())
    return false;
  auto hasSign = [](Type type) {
    return !type.isUnsignedInteger() && !type.isInteger(1);
  };
  auto countDigits = [&](Type type) {
    return type.getIntOrFloatBitWidth() - hasSign(type);
  };
  if (isa<IntegerType>(wide))
    return isa<IntegerType>(narrow) && hasSign(wide) >= hasSign(narrow) &&
           countDigits(wide) >= countDigits(narrow);
  const llvm::fltSemantics &format = cast<FloatType>(wide).getFloatSemantics();
  if (!APFloat::semanticsHasInf(format))
    return false;
  if (auto real = dyn_cast<FloatType>(narrow))
    return APFloat::isRepresentableBy(real.getFloatSemantics(), format);
  return countDigits(narrow) <= APFloat::semanticsPrecision(format) &&
         int(countDigits(narrow)) <= APFloat::semanticsMaxExponent(format);
}

/// An integer that does not fit wraps, but on its way through a float it would
/// saturate.
static bool canSkipConvert(Value source, Value middle, Value result) {
  Type from = getElementTypeOrSelf(source), by = getElementTypeOrSelf(middle),
       to = getElementTypeOrSelf(result);
  if (!refines(getShaped(source).clone(by), middle.getType()))
    return false;
  return from == by || (holdsAll(by, from) && to.isIntOrFloat() &&
                        (isa<FloatType>(from) == isa<FloatType>(by) ||
                         isa<FloatType>(to) || holdsAll(to, from)));
}

static bool onlyAddsUnitDims(Operation *op) {
  if (!isBroadcast(op) || !llvm::is_sorted(getDims(op)))
    return false;
  ShapedType from = getShaped(op->getOperand(0)),
             to = getShaped(op->getResult(0));
  return from.hasStaticShape() && to.hasStaticShape() &&
         from.getNumElements() == to.getNumElements();
}

/// The dims of the merged op; nothing if the two do not merge.
static std::optional<Numbers> mergeDims(Operation *op, Operation *producer) {
  auto compose = [](ArrayRef<int64_t> outer, ArrayRef<int64_t> inner) {
    return llvm::map_to_vector<6>(inner,
                                  [&](int64_t dim) { return outer[dim]; });
  };
  if (isHlo(op, "transpose") && isHlo(producer, "transpose"))
    return compose(getDims(producer), getDims(op));
  // The hints speak of the operand that it has now.
  if (isBroadcast(op) && isBroadcast(producer) &&
      !op->getAttr("known_expanding_dimensions") &&
      !op->getAttr("known_nonexpanding_dimensions"))
    return compose(getDims(op), getDims(producer));
  if (isReshape(op) && (isReshape(producer) || onlyAddsUnitDims(producer)))
    return Numbers();
  if (isHlo(op, "convert") && isHlo(producer, "convert") &&
      canSkipConvert(producer->getOperand(0), op->getOperand(0),
                     op->getResult(0)))
    return Numbers();
  return std::nullopt;
}

Value tlsp::mergeWithProducer(OpBuilder &builder, Operation *op) {
  Operation *producer =
      op->getNumOperands() ? op->getOperand(0).getDefiningOp() : nullptr;
  std::optional<Numbers> dims =
      producer ? mergeDims(op, producer) : std::nullopt;
  if (!dims || !producer->getDiscardableAttrDictionary().empty())
    return nullptr;
  Value source = producer->getOperand(0);
  if (::isIdle(op, source, *dims))
    return source;
  if (!getShaped(source).hasStaticShape() &&
      (isHlo(op, "reshape") || isHlo(op, "broadcast_in_dim")))
    return nullptr;
  NamedAttrList attributes(op->getAttrDictionary());
  if (attributes.get(getDimsName(op)))
    attributes.set(getDimsName(op), builder.getDenseI64ArrayAttr(*dims));
  SmallVector<Value> operands(op->getOperands());
  operands[0] = source;
  return buildHlo(builder, op->getLoc(), op->getName().stripDialect(),
                  op->getResultTypes(), operands, attributes)
      ->getResult(0);
}

Attribute tlsp::getOperandAttribute(Operation *op, unsigned operand,
                                    OperandNumbers numbers) {
  ShapedType type = getShaped(op->getOperand(operand));
  if (!type.hasStaticShape())
    return {};
  Numbers list;
  for (int64_t position : llvm::seq(type.getNumElements())) {
    std::optional<int64_t> number = numbers(operand, position);
    if (!number)
      return {};
    list.push_back(*number);
  }
  Builder builder(op->getContext());
  if (type.getRank() == 1)
    return builder.getDenseI64ArrayAttr(list);
  return DenseIntElementsAttr::get(type.clone(builder.getI64Type()), list);
}

/// For a `real_dynamic_slice` whose place is known only at run time.
static Operation *buildMovingSlice(OpBuilder &builder, Operation *op,
                                   OperandNumbers numbers) {
  ShapedType result = getShaped(op->getResult(0));
  Value starts = op->getOperand(1);
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(starts));
  if (!element ||
      getOperandAttribute(op, 3, numbers) !=
          builder.getDenseI64ArrayAttr(Numbers(result.getRank(), 1)))
    return nullptr;
  auto list = [&](StringRef name, ArrayRef<int64_t> values) {
    return builder.getNamedAttr(name, builder.getDenseI64ArrayAttr(values));
  };
  auto make = [&](StringRef name, Type type, ValueRange operands,
                  ArrayRef<NamedAttribute> attributes = {}) {
    return buildHlo(builder, op->getLoc(), name, type, operands, attributes)
        ->getResult(0);
  };
  auto scalar = RankedTensorType::get({}, element);
  SmallVector<Value> operands{op->getOperand(0)};
  llvm::SmallDenseMap<int64_t, Value> constants;
  for (int64_t dim : llvm::seq(result.getRank())) {
    if (std::optional<int64_t> start = numbers(1, dim); start >= 0) {
      Value &constant = constants[*start];
      Attribute value = builder.getIntegerAttr(element, *start);
      if (!constant)
        constant = make("constant", scalar, {},
                        {{"value", DenseElementsAttr::get(scalar, value)}});
      operands.push_back(constant);
      continue;
    }
    Value one = make("slice", RankedTensorType::get({1}, element), starts,
                     {list("start_indices", dim),
                      list("limit_indices", dim + 1), list("strides", 1)});
    operands.push_back(make("reshape", scalar, one));
  }
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.append(list("slice_sizes", result.getShape()));
  return make("dynamic_slice", result, operands, attributes).getDefiningOp();
}

namespace {
struct StaticForm {
  StringRef dynamicName, name;
  unsigned keptOperands;
  /// The attributes that the other operands become.
  std::array<StringRef, 3> lists;
};
} // namespace

static constexpr StaticForm staticForms[] = {
    {"dynamic_broadcast_in_dim", "broadcast_in_dim", 1},
    {"dynamic_reshape", "reshape", 1},
    {"dynamic_iota", "iota", 0},
    {"dynamic_gather", "gather", 2, {"slice_sizes"}},
    {"dynamic_conv", "convolution", 2, {"padding"}},
    {"dynamic_pad",
     "pad",
     2,
     {"edge_padding_low", "edge_padding_high", "interior_padding"}},
    {"real_dynamic_slice",
     "slice",
     1,
     {"start_indices", "limit_indices", "strides"}}};

static const StaticForm *findStaticForm(Operation *op) {
  for (const StaticForm &form : staticForms)
    if (isHlo(op, form.dynamicName))
      return &form;
  return nullptr;
}

bool tlsp::hasStaticForm(Operation *op) { return findStaticForm(op); }

Operation *tlsp::buildStaticForm(OpBuilder &builder, Operation *op,
                                 OperandNumbers numbers) {
  const StaticForm *form = findStaticForm(op);
  if (!form || isOpen(op->getResult(0).getType()) ||
      llvm::any_of(op->getOperandTypes(), isOpen))
    return nullptr;
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase("known_expanding_dimensions");
  attributes.erase("known_nonexpanding_dimensions");
  for (auto [index, name] : llvm::enumerate(form->lists)) {
    if (name.empty())
      break;
    Attribute list =
        getOperandAttribute(op, form->keptOperands + index, numbers);
    if (!list)
      return form->name == "slice" ? buildMovingSlice(builder, op, numbers)
                                   : nullptr;
    attributes.set(name, list);
  }
  return buildHlo(builder, op->getLoc(), form->name, op->getResultTypes(),
                  op->getOperands().take_front(form->keptOperands), attributes);
}
