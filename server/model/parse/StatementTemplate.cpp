#include "server/model/parse/StatementTemplate.h"
#include "dialect/ir/OrdinarySizes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <charconv>

using namespace mlir;
using namespace tlsp;

/// Keeps the search among them short, and each one's number within a byte.
static constexpr size_t maxSizes = 32;
/// A longer piece of text is data, and not worth reading.
static constexpr size_t maxPieceSize = 4096;

bool tlsp::mayHaveTemplate(StringRef name, StringRef defaultDialect) {
  // The generic form's parser is the same for all ops.
  if (name.starts_with("\"") || name.starts_with("linalg.") ||
      name.starts_with("arith.") || name.starts_with("math.") ||
      name.starts_with("stablehlo."))
    return true;
  if (name.consume_front("tosa."))
    return name != "variable";
  if (name.consume_front("tensor."))
    return llvm::is_contained(
        {"empty", "cast", "dim", "extract", "insert", "pad", "collapse_shape"},
        name);
  return name == "func.func" || (name == "return" && defaultDialect == "func");
}

/// Only a single number suits a tensor of any size.
bool Denumberer::takeLiteral(StringRef &text) {
  StringRef rest = text.ltrim(' ');
  rest.consume_front("dense<");
  StringRef literal = rest.take_while([](char c) {
    return llvm::isAlnum(c) || c == '.' || c == '+' || c == '-';
  });
  StringRef digits = literal.drop_front(literal.starts_with("-"));
  if (!rest.substr(literal.size()).starts_with(">") &&
      !rest.substr(literal.size()).ltrim(' ').starts_with(":"))
    return false;
  numbers.hasLiteral = true;
  if (digits.empty() || !llvm::isDigit(digits[0]) || !digits.contains('.'))
    return !literal.empty();
  auto [end, error] =
      std::from_chars(literal.begin(), literal.end(), numbers.value.emplace());
  out.append(text.begin(), literal.begin());
  out.push_back('\xFE');
  text = rest.substr(literal.size());
  return end == literal.end() && error == std::errc();
}

bool Denumberer::takeSymbol(StringRef text) {
  numbers.symbol = text.drop_front();
  out.push_back('@');
  return text.size() > 1 && (llvm::isAlpha(text[1]) || text[1] == '_');
}

/// From behind the word `tensor` to the element type.
bool Denumberer::takeSizes(StringRef &text) {
  if (!text.consume_front("<"))
    return false;
  out.push_back('<');
  while (!text.empty() && !llvm::isAlpha(text[0])) {
    uint32_t size = 0;
    const char *end = text[0] == '?'
                          ? text.begin() + 1
                          : std::from_chars(text.begin(), text.end(), size).ptr;
    if (end == text.begin() || end == text.end() || *end != 'x' ||
        end - text.begin() > 9 || numbers.sizes.size() == maxSizes)
      return false;
    if (isOrdinarySize(size))
      out.append({'\xFD', char(numberSize(numbers.sizes, size))});
    else
      out.append(text.begin(), end + 1);
    text = text.drop_front(end + 1 - text.begin());
  }
  return !text.empty();
}

bool Denumberer::takeAll(StringRef text) {
  if (text.size() > maxPieceSize)
    return false;
  if (text.starts_with("@") && std::exchange(wantsSymbol, false))
    return takeSymbol(text);
  if (std::exchange(wantsLiteral, false) && !takeLiteral(text))
    return false;
  constexpr StringLiteral tensor = "tensor";
  for (size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
    case '{':
      ++braces;
      break;
    case '}':
      --braces;
      break;
    case '"':
      at = text.find_first_of("\"\\", at + 1);
      if (at == StringRef::npos || text[at] != '"')
        return false;
      break;
    // A comment may hold a brace, and a type's alias a size.
    case '/':
    case '!':
      return false;
    case 't':
      if (braces || !text.substr(at).starts_with(tensor))
        break;
      at += tensor.size();
      out.append(text.begin(), text.begin() + at);
      text = text.drop_front(std::exchange(at, 0));
      if (!takeSizes(text))
        return false;
      // The element type is looked at too.
      --at;
    }
  }
  out.append(text.begin(), text.end());
  return true;
}

void Denumberer::add(StringRef piece) { isPlain = isPlain && takeAll(piece); }

/// StableHLO's scalars are tensors of rank 0.
static bool isScalar(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return isScalarOrPlainTensor(type) && (!tensor || tensor.getRank() == 0);
}

static bool holdsOnlyScalars(Region &region) {
  return region.empty() ||
         (region.hasOneBlock() &&
          llvm::all_of(region.getArgumentTypes(), isScalar) &&
          llvm::all_of(region.front(), [](Operation &op) {
            return !op.getNumRegions() &&
                   llvm::all_of(op.getResultTypes(), isScalar);
          }));
}

bool tlsp::canBeTemplate(const Prototype &prototype, const Numbers &numbers) {
  Operation *op = prototype.op;
  if (!op || prototype.captures || prototype.mentionsForeign ||
      op->hasSuccessors())
    return false;
  if (auto function = dyn_cast<func::FuncOp>(op))
    return !numbers.symbol.empty() &&
           (numbers.sizes.empty() ||
            (llvm::all_of(function.getArgumentTypes(), isScalarOrPlainTensor) &&
             llvm::all_of(function.getResultTypes(), isScalarOrPlainTensor)));
  // A value that was not taken out of the text has sizes of its own.
  if (op->hasTrait<OpTrait::ConstantLike>() != numbers.hasLiteral)
    return false;
  // Some small floats have no zero or no sign, and converting may then crash.
  if (numbers.value &&
      !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(
          getElementTypeOrSelf(op->getResult(0))))
    return false;
  // The other ops of linalg, such as pack, have sizes among their attributes.
  if (op->getName().getDialectNamespace() == "linalg" &&
      !isa<IndexingMapOpInterface>(op))
    return false;
  return llvm::all_of(op->getOperandTypes(), isScalarOrPlainTensor) &&
         llvm::all_of(op->getResultTypes(), isScalarOrPlainTensor) &&
         llvm::all_of(op->getRegions(), holdsOnlyScalars);
}

static TypedAttr deriveValue(Operation *constant, std::optional<double> value) {
  Type type = constant->getResult(0).getType();
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return FloatAttr::get(type, *value);
  if (!value)
    return constant->getAttrOfType<DenseElementsAttr>("value").resizeSplat(
        tensor);
  APFloat element(*value);
  bool isInexact = false;
  element.convert(cast<FloatType>(tensor.getElementType()).getFloatSemantics(),
                  APFloat::rmNearestTiesToEven, &isInexact);
  return DenseElementsAttr::get(tensor, element);
}

uint64_t Variation::hash() const {
  SmallVector<llvm::stable_hash, 8> words(own.sizes.begin(), own.sizes.end());
  words.push_back(llvm::bit_cast<uint64_t>(own.value.value_or(0)));
  if (!own.symbol.empty())
    words.push_back(llvm::xxh3_64bits(own.symbol));
  return llvm::stable_hash_combine(words);
}

Type Variation::resize(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || own.sizes.empty())
    return type;
  for (auto [from, to] : resized)
    if (from == type)
      return to;
  Numbers::Sizes shape(tensor.getShape());
  for (int64_t &size : shape)
    if (isOrdinarySize(size))
      size = own.sizes[llvm::find(templateSizes, size) - templateSizes.begin()];
  Type result = RankedTensorType::get(shape, tensor.getElementType());
  resized.emplace_back(type, result);
  return result;
}

void Variation::apply(Operation *op) {
  for (OpResult result : op->getResults())
    result.setType(resize(result.getType()));
  if (own.hasLiteral)
    op->setInherentAttr(op->getName().getAttributeNames().front(),
                        deriveValue(op, own.value));
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    auto resizeAll = [&](ArrayRef<Type> types) {
      return llvm::map_to_vector(types,
                                 [&](Type type) { return resize(type); });
    };
    function.setSymName(own.symbol);
    function.setFunctionType(
        function.getFunctionType().clone(resizeAll(function.getArgumentTypes()),
                                         resizeAll(function.getResultTypes())));
    for (BlockArgument argument : function.getBody().getArguments())
      argument.setType(resize(argument.getType()));
  }
}
