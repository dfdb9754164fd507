#include "dialect/evaluate/Literals.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp::eval {

/// The bytes of each element of a resource; 0 if they are not all there.
static size_t getElementBytes(DenseResourceElementsAttr resource) {
  Type type = resource.getElementType();
  size_t bytes = type.isIntOrFloat()
                     ? llvm::divideCeil(type.getIntOrFloatBitWidth(), 8)
                     : 0;
  return resource.getData().size() == bytes * resource.getNumElements() ? bytes
                                                                        : 0;
}

bool isReadable(Attribute literal) {
  if (auto parts = dyn_cast_if_present<ArrayAttr>(literal))
    return parts.size() == 2 &&
           llvm::all_of(parts, llvm::IsaPred<IntegerAttr, FloatAttr>);
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(literal))
    return getElementBytes(resource);
  if (auto sparse = dyn_cast_if_present<SparseElementsAttr>(literal))
    return isReadable(sparse.getValues());
  return isa_and_present<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(
      literal);
}

static APInt readElement(DenseElementsAttr dense, int64_t position) {
  Type type = dense.getElementType();
  if (isa<FloatType>(type))
    return (*(dense.value_begin<APFloat>() + position)).bitcastToAPInt();
  auto complex = dyn_cast<ComplexType>(type);
  if (!complex)
    return *(dense.value_begin<APInt>() + position);
  if (isa<IntegerType>(complex.getElementType())) {
    auto pair = *(dense.value_begin<std::complex<APInt>>() + position);
    return pair.imag().concat(pair.real());
  }
  auto pair = *(dense.value_begin<std::complex<APFloat>>() + position);
  return pair.imag().bitcastToAPInt().concat(pair.real().bitcastToAPInt());
}

static APInt readNumber(Attribute literal) {
  if (auto parts = dyn_cast<ArrayAttr>(literal))
    return readNumber(parts[1]).concat(readNumber(parts[0]));
  if (auto real = dyn_cast<FloatAttr>(literal))
    return real.getValue().bitcastToAPInt();
  return cast<IntegerAttr>(literal).getValue();
}

static std::function<APInt(int64_t)> getReader(ElementsAttr elements,
                                               unsigned width) {
  if (auto dense = dyn_cast<DenseElementsAttr>(elements))
    return [=](int64_t at) {
      return readElement(dense, dense.isSplat() ? 0 : at);
    };
  if (auto sparse = dyn_cast<SparseElementsAttr>(elements)) {
    DenseMap<int64_t, int64_t> places;
    IndexRef shape = sparse.getType().getShape();
    auto coordinate = sparse.getIndices().value_begin<int64_t>();
    for (int64_t i = 0; i < sparse.getIndices().getType().getDimSize(0); ++i) {
      int64_t at = 0;
      for (int64_t size : shape)
        at = multiplyAdd(at, size, *coordinate++);
      places.try_emplace(at, i);
    }
    return [=, read = getReader(sparse.getValues(), width)](int64_t at) {
      return places.contains(at) ? read(places.at(at)) : APInt::getZero(width);
    };
  }
  auto resource = cast<DenseResourceElementsAttr>(elements);
  return [data = resource.getData(),
          bytes = getElementBytes(resource)](int64_t at) {
    APInt bits(8 * bytes, 0);
    llvm::LoadIntFromMemory(
        bits, reinterpret_cast<const uint8_t *>(&data[at * bytes]), bytes);
    return bits;
  };
}

Data readLiteral(Attribute literal, Type type, Frame &frame) {
  unsigned width = frame.machine.getWidth(type);
  auto elements = dyn_cast<ElementsAttr>(literal);
  if (!elements)
    return readNumber(literal).sextOrTrunc(width);
  Index shape = frame.getShape(elements.getShapedType());
  return frame.makeTensor(
      shape, [=, read = getReader(elements, width)](IndexRef index) {
        return read(linearize(index, shape)).sextOrTrunc(width);
      });
}

static std::string formatElement(const Scalar &element, Type type,
                                 std::string (*formatFloat)(FloatAttr)) {
  if (element.isPoison)
    return "poison";
  const APInt &bits = element.bits;
  if (auto complex = dyn_cast<ComplexType>(type)) {
    auto part = [&](unsigned i) {
      return formatElement(element.getPart(i, bits.getBitWidth() / 2),
                           complex.getElementType(), formatFloat);
    };
    return "(" + part(0) + ", " + part(1) + ")";
  }
  if (auto real = dyn_cast<FloatType>(type))
    return formatFloat(
        FloatAttr::get(type, APFloat(real.getFloatSemantics(), bits)));
  if (type.isSignlessInteger(1))
    return bits.isZero() ? "false" : "true";
  return llvm::toString(bits, 10, /*Signed=*/!type.isUnsignedInteger());
}

std::string spellElement(const Scalar &element, Type type) {
  return formatElement(element, type, [](FloatAttr number) {
    return StringRef(spell(number)).split(" :").first.str();
  });
}

std::string describeElement(const Scalar &element, Type type) {
  return formatElement(element, type, [](FloatAttr number) -> std::string {
    APFloat value = number.getValue();
    if (!value.isFinite())
      return value.isNaN() ? "nan" : value.isNegative() ? "-inf" : "inf";
    SmallString<32> text;
    for (unsigned digits = 6; digits < 40; ++digits) {
      text.clear();
      value.toString(text, digits, /*FormatMaxPadding=*/6);
      if (APFloat(value.getSemantics(), text).bitwiseIsEqual(value))
        break;
    }
    return (text + (text.str().contains('.') ? "" : ".0")).str();
  });
}

static void appendNested(std::string &text, const Data &data, Index &index,
                         StringRef open, StringRef close,
                         function_ref<std::string(const Scalar &)> spell) {
  if (index.size() == data.getRank()) {
    text += spell(data.at(index));
    return;
  }
  text += open;
  int64_t size = data.getSize(index.size());
  for (index.push_back(0); index.back() < size; ++index.back()) {
    text += index.back() ? ", " : "";
    appendNested(text, data, index, open, close, spell);
  }
  index.pop_back();
  text += close;
}

std::string spellNested(const Data &data, StringRef open, StringRef close,
                        function_ref<std::string(const Scalar &)> spell) {
  std::string text;
  Index index;
  appendNested(text, data, index, open, close, spell);
  return text;
}

std::string spellLiteral(const Data &data, Type type) {
  Type element = getElementTypeOrSelf(type);
  auto spellOne = [&](const Scalar &x) { return spellElement(x, element); };
  if (data.isScalar()) {
    if (data.scalar.isPoison)
      return "#ub.poison";
    auto complex = dyn_cast<ComplexType>(type);
    if (!complex)
      return spellOne(data.scalar) +
             (type.isSignlessInteger(1) ? "" : " : " + spell(type));
    auto part = [&](unsigned i) {
      return spellLiteral(
          data.scalar.getPart(i, data.scalar.bits.getBitWidth() / 2),
          complex.getElementType());
    };
    return "[" + part(0) + ", " + part(1) + "]";
  }
  if (isa<VectorType>(type))
    type = VectorType::get(data.getShape(), element);
  else
    type = RankedTensorType::get(data.getShape(), element);
  return "dense<" +
         (countElements(data.getShape()) ? spellNested(data, "[", "]", spellOne)
                                         : "") +
         "> : " + spell(type);
}

} // namespace tlsp::eval
