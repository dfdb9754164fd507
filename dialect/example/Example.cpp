#include "Example.h"
#include "mlir/Dialect/CommonFolders.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "tensor-lsp/MemRefCasts.h"

#include "ExampleDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ExampleOps.cpp.inc"

using namespace mlir;
using namespace example;

void ExampleDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "ExampleOps.cpp.inc"
      >();
}

Operation *ExampleDialect::materializeConstant(OpBuilder &builder,
                                               Attribute value, Type type,
                                               Location location) {
  auto elements = dyn_cast<DenseElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return nullptr;
  return ConstantOp::create(builder, location, type, elements);
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

/// Only a static shape can be a constant's, and only a dense operand spells out
/// as many elements as the result will have.
static bool canFold(ArrayRef<Attribute> operands, TensorType result) {
  return result.hasStaticShape() &&
         llvm::all_of(operands, llvm::IsaAndPresentPred<DenseElementsAttr>);
}

// The template arguments are the operands' attribute and value types, the
// poison attribute (none here), and the result's attribute type.
OpFoldResult SignOp::fold(FoldAdaptor adaptor) {
  if (!canFold(adaptor.getOperands(), getType()))
    return {};
  return constFoldUnaryOp<FloatAttr, APFloat, void, IntegerAttr>(
      adaptor.getOperands(), getType(), [](const APFloat &value) {
        int sign = value.isNegative() ? -1 : 1;
        return APInt(32, value.isZero() || value.isNaN() ? 0 : sign,
                     /*isSigned=*/true);
      });
}

OpFoldResult LessThanOp::fold(FoldAdaptor adaptor) {
  if (!canFold(adaptor.getOperands(), getType()))
    return {};
  return constFoldBinaryOp<FloatAttr, APFloat, void, IntegerAttr>(
      adaptor.getOperands(), getType(),
      [](const APFloat &lhs, const APFloat &rhs) {
        return APInt(1, lhs < rhs);
      });
}

LogicalResult CopyRowsOp::fold(FoldAdaptor, SmallVectorImpl<OpFoldResult> &) {
  return tlsp::foldMemRefCasts(*this, {getFront(), getBack()});
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "Example", "1",
      [](DialectRegistry *registry) { registry->insert<ExampleDialect>(); }};
}
