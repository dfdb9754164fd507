#include "dialect/stablehlo/StablehloDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp::hlo;

namespace tlsp::hlo {
static FailureOr<SmallVector<int64_t>> parseDimList(AsmParser &parser) {
  SmallVector<int64_t> dims;
  if (parseIntegers(parser, dims))
    return failure();
  return dims;
}

static FailureOr<APFloat> parseTolerance(AsmParser &parser) {
  double value = 0;
  if (parser.parseFloat(value))
    return failure();
  return APFloat(value);
}
} // namespace tlsp::hlo

#include "dialect/stablehlo/dialect.cpp.inc"
#include "dialect/stablehlo/enum.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialect/stablehlo/attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialect/stablehlo/typedef.cpp.inc"

void StablehloDialect::addAttributesAndTypes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialect/stablehlo/attrdef.cpp.inc"
      >();
  addTypes<TokenType, FutureType>();
}

unsigned tlsp::hlo::getElementKind(Type element) {
  if (auto number = dyn_cast<FloatType>(element))
    return number.getWidth() <= 64 && !element.isTF32() ? Float : 0;
  if (auto integer = dyn_cast<IntegerType>(element)) {
    unsigned width = integer.getWidth();
    if (integer.isSigned() || width > 64 || !llvm::isPowerOf2_32(width))
      return 0;
    if (integer.isUnsigned())
      return width > 1 ? Unsigned : 0;
    return width > 1 ? Signed : Boolean;
  }
  if (auto complex = dyn_cast<ComplexType>(element))
    return isa<Float32Type, Float64Type>(complex.getElementType()) ? Complex
                                                                   : 0;
  if (element.isIndex())
    return Index;
  return element.getDialect().getNamespace() == "quant" ? Quantized : 0;
}

bool tlsp::hlo::isTensorOf(Type type, unsigned kinds) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && (getElementKind(tensor.getElementType()) & kinds);
}

// Bounds

int64_t tlsp::hlo::getBound(RankedTensorType type, int64_t dim) {
  auto bounds = dyn_cast_if_present<BoundsAttr>(type.getEncoding());
  return bounds && dim < std::ssize(bounds.getBounds())
             ? bounds.getBounds()[dim]
             : ShapedType::kDynamic;
}

static Attribute parseBounds(AsmParser &parser, AsmParser::Delimiter brackets) {
  SmallVector<int64_t> bounds;
  if (parser.parseCommaSeparatedList(brackets, [&]() -> ParseResult {
        int64_t &bound = bounds.emplace_back(ShapedType::kDynamic);
        return succeeded(parser.parseOptionalQuestion())
                   ? success()
                   : parser.parseInteger(bound);
      }))
    return {};
  return BoundsAttr::get(parser.getContext(), bounds);
}

Attribute BoundsAttr::parse(AsmParser &parser, Type) {
  return parseBounds(parser, AsmParser::Delimiter::LessGreater);
}

void BoundsAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getBounds(), printer, [&](int64_t bound) {
    ShapedType::isDynamic(bound) ? printer << '?' : printer << bound;
  });
  printer << '>';
}

LogicalResult
BoundsAttr::verifyEncoding(ArrayRef<int64_t> shape, Type,
                           function_ref<InFlightDiagnostic()> error) const {
  if (getBounds().size() != shape.size())
    return error() << "a tensor of rank " << shape.size()
                   << " needs as many bounds, but has " << getBounds().size();
  for (auto [dim, size, bound] : llvm::enumerate(shape, getBounds()))
    if (ShapedType::isStatic(size) && ShapedType::isStatic(bound))
      return error() << "dim " << dim << " has the static size " << size
                     << ", so its bound must be '?'";
  return success();
}

Attribute TypeExtensionsAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess() || parser.parseKeyword("bounds") ||
      parser.parseEqual())
    return {};
  Attribute bounds = parseBounds(parser, AsmParser::Delimiter::Square);
  return bounds && !parser.parseGreater() ? bounds : nullptr;
}

void TypeExtensionsAttr::print(AsmPrinter &) const {}

// Accuracy

LogicalResult AccuracyAttr::verify(function_ref<InFlightDiagnostic()> error,
                                   APFloat atol, APFloat rtol, int64_t ulps,
                                   Attribute mode) {
  auto known = dyn_cast<AccuracyModeAttr>(mode);
  if (!known)
    return error() << "'mode' must be a #stablehlo.result_accuracy_mode";
  if (atol.convertToDouble() < 0 || rtol.convertToDouble() < 0 || ulps < 0)
    return error() << "a tolerance must not be negative";
  if (known.getValue() != AccuracyMode::TOLERANCE &&
      (!atol.isZero() || !rtol.isZero() || ulps))
    return error() << "only the mode TOLERANCE may have tolerances";
  return success();
}

// Which combinations the hardware has changes with each version.
LogicalResult DotAlgorithmAttr::verify(function_ref<InFlightDiagnostic()> error,
                                       Type lhs, Type rhs, Type accumulation,
                                       int64_t lhsCount, int64_t rhsCount,
                                       int64_t operations, bool) {
  for (Type type : {lhs, rhs, accumulation})
    if (!isa<FloatType>(type))
      return error() << "a dot algorithm works on floats, not on " << type;
  if (std::min({lhsCount, rhsCount, operations}) < 1)
    return error() << "the counts of a dot algorithm must be positive";
  return success();
}
