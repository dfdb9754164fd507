#include "dialect/analysis/folds/StaticCustomCalls.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/StandIn.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace tlsp;

/// Null unless the op names one function of one block that we can print.
static Block *findReducer(Operation *op, SymbolTableCollection &tables) {
  auto names = op->getAttrOfType<ArrayAttr>("called_computations");
  Operation *function =
      names && names.size() == 1
          ? tables.lookupNearestSymbolFrom(op, cast<SymbolRefAttr>(names[0]))
          : nullptr;
  if (!function || function->getNumRegions() != 1 ||
      !function->getRegion(0).hasOneBlock())
    return nullptr;
  Block &body = function->getRegion(0).front();
  return llvm::any_of(llvm::make_pointer_range(body), isStandIn) ? nullptr
                                                                 : &body;
}

/// Its operands are the inputs, their initial values, and five lists.
static Operation *buildWindows(OpBuilder &builder, Operation *op,
                               OperandNumbers numbers, Block *reducer) {
  static constexpr StringLiteral names[] = {"window_dimensions",
                                            "window_strides", "base_dilations",
                                            "window_dilations", "padding"};
  unsigned kept = 2 * op->getNumResults();
  if (!reducer || op->getNumOperands() != kept + std::size(names))
    return nullptr;
  NamedAttrList attributes(op->getDiscardableAttrDictionary());
  for (auto [index, name] : llvm::enumerate(names)) {
    Attribute list = getOperandAttribute(op, kept + index, numbers);
    if (!list)
      return nullptr;
    attributes.set(name, list);
  }
  Operation *made =
      buildHlo(builder, op->getLoc(), "reduce_window", op->getResultTypes(),
               op->getOperands().take_front(kept), attributes, /*regions=*/1);
  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&made->getRegion(0));
  IRMapping copies;
  for (Value argument : reducer->getArguments())
    copies.map(argument, body->addArgument(argument.getType(), op->getLoc()));
  for (Operation &inner : reducer->without_terminator())
    builder.clone(inner, copies);
  buildHlo(builder, op->getLoc(), "return", {},
           llvm::map_to_vector(reducer->back().getOperands(),
                               [&](Value v) { return copies.lookup(v); }));
  return made;
}

/// Any call may have the shapes of its results as its last operands.
static Operation *dropShapeOperands(OpBuilder &builder, Operation *op) {
  NamedAttrList attributes(op->getAttrDictionary());
  auto indices = dyn_cast_or_null<DenseIntElementsAttr>(
      attributes.erase("indices_of_shape_operands"));
  if (!indices || indices.size() > op->getNumOperands())
    return nullptr;
  unsigned kept = op->getNumOperands() - indices.size();
  for (auto [position, index] : llvm::enumerate(indices))
    if (index != kept + position)
      return nullptr;
  if (auto layouts = op->getAttrOfType<ArrayAttr>("operand_layouts"))
    attributes.set("operand_layouts",
                   builder.getArrayAttr(layouts.getValue().take_front(kept)));
  return buildHlo(builder, op->getLoc(), "custom_call", op->getResultTypes(),
                  op->getOperands().take_front(kept), attributes);
}

Operation *tlsp::buildStaticCustomCall(OpBuilder &builder, Operation *op,
                                       OperandNumbers numbers,
                                       SymbolTableCollection &tables) {
  auto isStatic = [](Type type) {
    return isa<RankedTensorType>(type) && !isOpen(type);
  };
  if (!llvm::all_of(op->getOperandTypes(), isStatic) ||
      !llvm::all_of(op->getResultTypes(), isStatic))
    return nullptr;
  StringRef target = op->getAttrOfType<StringAttr>("call_target_name");
  if (target == "stablehlo.dynamic_reduce_window")
    return buildWindows(builder, op, numbers, findReducer(op, tables));
  if (target == "stablehlo.dynamic_rng_bit_generator" &&
      op->getNumOperands() == 2 && op->hasAttr("rng_algorithm"))
    return buildHlo(builder, op->getLoc(), "rng_bit_generator",
                    op->getResultTypes(), op->getOperand(0),
                    op->getDiscardableAttrDictionary().getValue());
  return dropShapeOperands(builder, op);
}
