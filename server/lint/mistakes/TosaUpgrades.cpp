// TOSA 1.0 made operands of many attributes, and an attribute of one operand.

#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "server/lint/mistakes/FunctionalOp.h"
#include "server/lint/mistakes/Mistake.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

using Integers = std::optional<SmallVector<int64_t>>;

Integers only(int64_t number) { return SmallVector<int64_t>{number}; }

/// In any of the spellings that releases had for a number or a list.
Integers readIntegers(Attribute attribute) {
  constexpr int64_t maxElements = 1 << 16;
  SmallVector<int64_t> numbers;
  if (auto number = dyn_cast_if_present<IntegerAttr>(attribute))
    return only(number.getValue().getSExtValue());
  if (auto list = dyn_cast_if_present<ArrayAttr>(attribute)) {
    for (Attribute element : list) {
      auto number = dyn_cast<IntegerAttr>(element);
      if (!number)
        return std::nullopt;
      numbers.push_back(number.getValue().getSExtValue());
    }
    return numbers;
  }
  if (auto dense = dyn_cast_if_present<DenseIntElementsAttr>(attribute);
      dense && dense.size() <= maxElements) {
    for (APInt number : dense)
      numbers.push_back(number.getSExtValue());
    return numbers;
  }
  if (auto array = dyn_cast_if_present<DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(array.asArrayRef());
  if (auto array = dyn_cast_if_present<DenseI32ArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());
  if (auto array = dyn_cast_if_present<DenseI8ArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());
  return std::nullopt;
}

std::string join(ArrayRef<int64_t> numbers) {
  return formatv("{0:$[, ]}", llvm::make_range(numbers.begin(), numbers.end()));
}

Type getStoredElement(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (auto quantized = dyn_cast<quant::QuantizedType>(element))
    return quantized.getStorageType();
  return element;
}

bool holdsUnsigned(Type type) {
  Type element = getElementTypeOrSelf(type);
  auto quantized = dyn_cast<quant::QuantizedType>(element);
  return quantized ? !quantized.isSigned() : element.isUnsignedInteger();
}

class TosaUpgrade {
public:
  TosaUpgrade(Mistake &mistake, FunctionalOp op)
      : mistake(mistake), op(std::move(op)) {}

  void propose(StringRef name);

private:
  void addOperand(StringRef role, const std::string &definition,
                  const std::string &type);
  void addShape(StringRef role, const Integers &sizes);
  void addTensor(StringRef role, const Integers &numbers, Type element,
                 bool isUnsigned = false);
  void addZeroPoints(StringRef first, StringRef second, Type secondType);
  Attribute findConstant(size_t operand) const;
  void setEnum(StringRef name, StringRef kind, StringRef value);
  void reshape(size_t operand, ArrayRef<int64_t> shape, StringRef role);
  void applyToOperand(size_t operand, StringRef name, size_t shapes,
                      Type result, StringRef role);
  bool broadcasts(StringRef name) const;
  void equalizeRanks();
  Integers findWindows();
  void trimWindows(const Integers &windows);
  void upgradeConvolution();
  void upgradePad();
  void upgradeRescale();
  void upgradeClamp();

  Type getElement(size_t operand) const {
    return getStoredElement(op.operands[operand].type);
  }

  Mistake &mistake;
  FunctionalOp op;
  std::vector<std::string> lines;
  /// Something that the new form needs is not known.
  bool isStuck = false;
};

void TosaUpgrade::addOperand(StringRef role, const std::string &definition,
                             const std::string &type) {
  std::string name = mistake.makeName(role);
  lines.push_back(formatv("{0} = {1} : () -> {2}", name, definition, type));
  op.operands.push_back({name, type});
}

void TosaUpgrade::addShape(StringRef role, const Integers &sizes) {
  isStuck |= !sizes;
  if (!sizes)
    return;
  std::string values =
      formatv("values = dense<{0}> : tensor<{1}xindex>",
              sizes->empty() ? "" : "[" + join(*sizes) + "]", sizes->size());
  addOperand(role,
             op.isGeneric ? "\"tosa.const_shape\"() <{" + values + "}>"
                          : "tosa.const_shape {" + values + "}",
             formatv("!tosa.shape<{0}>", sizes->size()));
}

void TosaUpgrade::addTensor(StringRef role, const Integers &numbers,
                            Type element, bool isUnsigned) {
  // The attribute was wider, and a constant would wrap what does not fit.
  auto fits = [&](int64_t number) {
    auto integer = dyn_cast<IntegerType>(element);
    return !integer || (isUnsigned ? llvm::isUIntN(integer.getWidth(), number)
                                   : llvm::isIntN(integer.getWidth(), number));
  };
  isStuck |= !numbers || numbers->empty() || !llvm::all_of(*numbers, fits);
  if (isStuck)
    return;
  std::string type =
      formatv("tensor<{0}x{1}>", numbers->size(), spell(element));
  std::string values = numbers->size() > 1       ? "[" + join(*numbers) + "]"
                       : isa<FloatType>(element) ? join(*numbers) + ".0"
                                                 : join(*numbers);
  addOperand(role,
             "\"tosa.const\"() <{values = dense<" + values + "> : " + type +
                 "}>",
             type);
}

/// They were in `quantization_info`, and then attributes of their own.
void TosaUpgrade::addZeroPoints(StringRef first, StringRef second,
                                Type secondType) {
  int64_t points[2] = {};
  Attribute info = op.take("quantization_info");
  if (auto conv = dyn_cast_if_present<tosa::ConvOpQuantizationAttr>(info))
    points[0] = conv.getInputZp(), points[1] = conv.getWeightZp();
  else if (auto mat = dyn_cast_if_present<tosa::MatMulOpQuantizationAttr>(info))
    points[0] = mat.getAZp(), points[1] = mat.getBZp();
  else if (auto one = dyn_cast_if_present<tosa::UnaryOpQuantizationAttr>(info))
    points[0] = one.getInputZp(), points[1] = one.getOutputZp();
  else
    isStuck |= info || op.has("quantization_info");
  auto add = [&](StringRef role, int64_t point, Type type, StringRef flag) {
    auto marked = dyn_cast_if_present<BoolAttr>(op.get(flag));
    addTensor(role, op.has(role) ? readIntegers(op.take(role)) : only(point),
              getStoredElement(type),
              holdsUnsigned(type) || (marked && marked.getValue()));
  };
  add(first, points[0], op.operands[0].type, "input_unsigned");
  add(second, points[1], secondType, "output_unsigned");
}

/// The definition may be in old syntax too, and so is read as text.
Attribute TosaUpgrade::findConstant(size_t operand) const {
  NameRef definition =
      mistake.document.findDefinition(op.operands[operand].use);
  if (!definition || definition.name->role != Name::Role::Result)
    return {};
  Operation *definer = definition.statement->op;
  if (definer->getName().getStringRef() == "arith.constant")
    return definer->getAttr("value");
  StatementText text(mistake.document, *definition.statement);
  if (text.getBareName().in(mistake.text) != "tosa.const")
    return {};
  std::optional<FunctionalOp> constant = FunctionalOp::read(text);
  return constant ? constant->get(constant->has("value") ? "value" : "values")
                  : Attribute();
}

void TosaUpgrade::setEnum(StringRef name, StringRef kind, StringRef value) {
  op.set(name, op.isGeneric ? ("#tosa." + kind + "<" + value + ">").str()
                            : value.str());
}

/// Passes an operand through `tosa.name`, which takes the last shapes added.
void TosaUpgrade::applyToOperand(size_t operand, StringRef name, size_t shapes,
                                 Type result, StringRef role) {
  FunctionalOp::Operand &input = op.operands[operand];
  std::string names = input.name, types = input.spelledType;
  for (const auto &shape : ArrayRef(op.operands).take_back(shapes)) {
    names += ", " + shape.name;
    types += ", " + shape.spelledType;
  }
  input = {mistake.makeName(role), mistake.write(result), result};
  lines.push_back(formatv("{0} = tosa.{1} {2} : ({3}) -> {4}", input.name, name,
                          names, types, input.spelledType));
  op.operands.pop_back_n(shapes);
}

void TosaUpgrade::reshape(size_t operand, ArrayRef<int64_t> shape,
                          StringRef role) {
  SmallVector<int64_t> sizes(shape);
  llvm::replace(sizes, ShapedType::kDynamic, int64_t(-1));
  addShape("shape", sizes);
  applyToOperand(operand, "reshape", 1,
                 cast<RankedTensorType>(op.operands[operand].type).clone(shape),
                 role);
}

/// Whether the op broadcasts some operands to the rank of another. The shift of
/// a `mul` keeps its own.
bool TosaUpgrade::broadcasts(StringRef name) const {
  auto known = RegisteredOperationName::lookup(("tosa." + name).str(),
                                               op.result.getContext());
  auto result = dyn_cast<RankedTensorType>(op.result);
  return known && known->hasTrait<OpTrait::ResultsBroadcastableShape>() &&
         name != "mul" && result &&
         llvm::any_of(op.operands, [&](auto &operand) {
           auto type = dyn_cast<RankedTensorType>(operand.type);
           return type && type.getRank() == result.getRank();
         });
}

/// An operand of a lower rank had dims of size 1 put before its own.
void TosaUpgrade::equalizeRanks() {
  auto result = dyn_cast<RankedTensorType>(op.result);
  for (size_t operand : llvm::seq(op.operands.size())) {
    auto type = dyn_cast<RankedTensorType>(op.operands[operand].type);
    if (!result || !type || type.getRank() >= result.getRank())
      continue;
    SmallVector<int64_t> shape(result.getRank() - type.getRank(), 1);
    llvm::append_range(shape, type.getShape());
    reshape(operand, shape, "operand");
  }
}

/// How far a convolution's window reaches along each spatial dim.
Integers TosaUpgrade::findWindows() {
  auto weight = dyn_cast<RankedTensorType>(op.operands[1].type);
  Integers windows = readIntegers(op.get("dilation"));
  if (!weight || !weight.hasStaticShape() || !windows ||
      size_t(weight.getRank()) != windows->size() + 2)
    return std::nullopt;
  bool isDepthwise = mistake.getBareName().in(mistake.text).contains("depth");
  for (auto [dim, window] : llvm::enumerate(*windows))
    window = (weight.getDimSize(dim + !isDepthwise) - 1) * window + 1;
  return windows;
}

/// What lay behind the last window was passed over. Now it must not be there.
void TosaUpgrade::trimWindows(const Integers &windows) {
  auto input = dyn_cast<RankedTensorType>(op.operands[0].type);
  Integers pad = readIntegers(op.get("pad"));
  Integers stride = readIntegers(op.get("stride"));
  if (!input || !pad || !stride || !windows)
    return;
  size_t dims = stride->size();
  if (size_t(input.getRank()) != dims + 2 || pad->size() != 2 * dims ||
      windows->size() != dims)
    return;
  SmallVector<int64_t> shape(input.getShape()), padding = *pad;
  for (size_t dim = 0; dim < dims; ++dim) {
    if (input.isDynamicDim(dim + 1))
      continue;
    int64_t &after = padding[2 * dim + 1];
    int64_t room = shape[dim + 1] + padding[2 * dim] + after - (*windows)[dim];
    if (room < 0 || after < 0 || (*stride)[dim] <= 0)
      return;
    int64_t spare = room % (*stride)[dim], unpadded = std::min(spare, after);
    after -= unpadded;
    if ((shape[dim + 1] -= spare - unpadded) <= 0)
      return;
  }
  if (padding != *pad)
    op.set("pad", "array<i64: " + join(padding) + ">");
  if (shape == input.getShape())
    return;
  addShape("start", SmallVector<int64_t>(shape.size(), 0));
  // A size of -1 takes the whole of a dimension.
  SmallVector<int64_t> sizes = shape;
  llvm::replace(sizes, ShapedType::kDynamic, int64_t(-1));
  addShape("size", sizes);
  applyToOperand(0, "slice", 2, input.clone(shape), "input");
}

void TosaUpgrade::upgradeConvolution() {
  if (op.operands.size() == 3) {
    trimWindows(findWindows());
    addZeroPoints("input_zp", "weight_zp", op.operands[1].type);
  }
  op.take("out_shape");
  // It accumulated in the type of its result, which TOSA allows but for bf16.
  Type result = getStoredElement(op.result);
  if (!op.has("acc_type"))
    op.set("acc_type", result.isBF16() ? "f32" : spell(result));
}

void TosaUpgrade::upgradePad() {
  std::optional<FunctionalOp::Operand> value;
  if (op.operands.size() == 3)
    value = op.operands.pop_back_val();
  if (isa<TensorType>(op.operands[1].type)) {
    Integers padding = readIntegers(findConstant(1));
    op.operands.pop_back();
    addShape("padding", padding);
  }
  Attribute info = op.take("quantization_info");
  Attribute point = op.take("input_zp");
  if (!value) {
    auto pad = dyn_cast_if_present<tosa::PadOpQuantizationAttr>(info);
    isStuck |= info && !pad;
    return addTensor("pad_const",
                     point ? readIntegers(point)
                           : only(pad ? pad.getInputZp() : 0),
                     getElement(0), holdsUnsigned(op.operands[0].type));
  }
  op.operands.push_back(*value);
  if (auto type = dyn_cast<RankedTensorType>(value->type);
      type && type.getRank() == 0)
    reshape(op.operands.size() - 1, 1, "pad_const");
}

void TosaUpgrade::upgradeRescale() {
  Builder builder(op.result.getContext());
  auto is32 = dyn_cast_if_present<BoolAttr>(op.get("scale32"));
  if (is32 && op.operands.size() == 1) {
    addTensor("multiplier", readIntegers(op.take("multiplier")),
              builder.getIntegerType(is32.getValue() ? 32 : 16));
    addTensor("shift", readIntegers(op.take("shift")), builder.getI8Type());
  }
  if (op.operands.size() == 3)
    addZeroPoints("input_zp", "output_zp", op.result);
  if (auto twice = dyn_cast_if_present<BoolAttr>(op.take("double_round")))
    setEnum("rounding_mode", "rounding_mode",
            twice.getValue() ? "DOUBLE_ROUND" : "SINGLE_ROUND");
  for (auto [name, type] : {std::pair("input_unsigned", op.operands[0].type),
                            std::pair("output_unsigned", op.result)})
    if (!op.has(name))
      op.set(name, holdsUnsigned(type) ? "true" : "false");
}

/// It had bounds for integers and for floats, of which one pair counted.
void TosaUpgrade::upgradeClamp() {
  Type element = getElement(0);
  for (std::string bound : {"min", "max"}) {
    auto whole = dyn_cast_if_present<IntegerAttr>(op.take(bound + "_int"));
    auto real = dyn_cast_if_present<FloatAttr>(op.take(bound + "_fp"));
    if (real && isa<FloatType>(element)) {
      op.set(bound + "_val",
             spell(FloatAttr::get(element, real.getValueAsDouble())));
    } else if (whole && isa<IntegerType>(element)) {
      unsigned width = std::min(element.getIntOrFloatBitWidth(), 63u);
      bool isUnsigned = holdsUnsigned(op.result);
      int64_t value = whole.getValue().getSExtValue();
      if (!element.isInteger(64))
        value =
            isUnsigned
                ? std::clamp<int64_t>(value, 0, llvm::maxUIntN(width))
                : std::clamp(value, llvm::minIntN(width), llvm::maxIntN(width));
      op.set(bound + "_val", formatv("{0} : {1}", value, spell(element)));
    }
  }
}

void TosaUpgrade::propose(StringRef name) {
  size_t count = op.operands.size();
  auto certainty = Repair::Certainty::Mechanical;
  auto moveToShapes = [&](std::initializer_list<StringRef> attributes) {
    for (StringRef attribute : attributes)
      addShape(attribute == "new_shape" ? "shape" : attribute,
               readIntegers(op.take(attribute)));
  };
  if (name == "const" || name == "const_shape") {
    op.rename("value", "values");
  } else if (name == "reshape" && count == 1) {
    moveToShapes({"new_shape"});
  } else if (name == "slice" && count == 1) {
    moveToShapes({"start", "size"});
  } else if (name == "tile" && count == 1) {
    moveToShapes({"multiples"});
  } else if (name == "resize" && count == 1) {
    moveToShapes({"scale", "offset", "border"});
  } else if (name == "transpose" && count == 2) {
    Integers order = readIntegers(findConstant(1));
    if (!order || order->empty())
      return;
    op.operands.pop_back();
    op.set("perms", "array<i32: " + join(*order) + ">");
  } else if (name == "mul" && count == 2) {
    equalizeRanks();
    addTensor("shift",
              op.has("shift") ? readIntegers(op.take("shift")) : only(0),
              IntegerType::get(op.result.getContext(), 8));
  } else if (name == "matmul" && count == 2) {
    addZeroPoints("a_zp", "b_zp", op.operands[1].type);
  } else if (name == "negate" && count == 1) {
    addZeroPoints("input1_zp", "output_zp", op.result);
  } else if (name == "max_pool2d" && count == 1) {
    trimWindows(readIntegers(op.get("kernel")));
  } else if (name == "avg_pool2d" && count == 1) {
    trimWindows(readIntegers(op.get("kernel")));
    addZeroPoints("input_zp", "output_zp", op.result);
    if (!op.has("acc_type"))
      op.set("acc_type", isa<FloatType>(getElement(0)) ? "f32" : "i32");
  } else if ((name.ends_with("conv2d") || name == "conv3d") && count >= 3) {
    upgradeConvolution();
  } else if (name == "pad" && (count == 2 || count == 3)) {
    upgradePad();
  } else if (name == "rescale" && count > 0) {
    upgradeRescale();
  } else if (name == "clamp" && count == 1) {
    upgradeClamp();
  } else if (broadcasts(name)) {
    // Nothing tells that this text is old, rather than wrong.
    certainty = Repair::Certainty::Likely;
    equalizeRanks();
  }
  for (auto [attribute, kind] : {std::pair("mode", "resize_mode"),
                                 std::pair("rounding_mode", "rounding_mode"),
                                 std::pair("nan_mode", "nan_mode")})
    if (auto value = dyn_cast_if_present<StringAttr>(op.get(attribute)))
      setEnum(attribute, kind, value.getValue());

  std::vector<TextEdit> edits = op.getEdits();
  if (isStuck || edits.empty())
    return;
  edits.push_back(mistake.insertBefore(lines));
  mistake.proposals.push_back({("Upgrade tosa." + name + " to TOSA 1.0").str(),
                               certainty, std::move(edits)});
}

} // namespace

void proposeTosaUpgrade(Mistake &mistake) {
  StringRef name = mistake.getBareName().in(mistake.text);
  if (name.consume_front("tosa."))
    if (std::optional<FunctionalOp> op = FunctionalOp::read(mistake))
      TosaUpgrade(mistake, std::move(*op)).propose(name);
}

} // namespace tlsp
