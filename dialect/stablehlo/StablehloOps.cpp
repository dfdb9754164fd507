#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/OpSyntax.h"
#include "dialect/stablehlo/rules/ElementwiseRules.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace tlsp::hlo;

static void buildOp(OperationState &state, TypeRange types, ValueRange operands,
                    ArrayRef<NamedAttribute> attributes) {
  state.addTypes(types);
  state.addOperands(operands);
  state.addAttributes(attributes);
}

#include "dialect/stablehlo/op-interface.cpp.inc"
#define GET_OP_CLASSES
#include "dialect/stablehlo/op.cpp.inc"

void StablehloDialect::initialize() {
  addAttributesAndTypes();
  addOperations<
#define GET_OP_LIST
#include "dialect/stablehlo/op.cpp.inc"
      >();
  // They may be of a newer version.
  allowUnknownOperations();
}

Operation *StablehloDialect::materializeConstant(OpBuilder &builder,
                                                 Attribute value, Type type,
                                                 Location location) {
  auto elements = dyn_cast<ElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return nullptr;
  return ConstantOp::create(builder, location, type, {},
                            builder.getNamedAttr("value", value));
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

void CustomCallOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!getHasSideEffect().value_or(false))
    return;
  effects.emplace_back(MemoryEffects::Allocate::get());
  effects.emplace_back(MemoryEffects::Free::get());
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}
