// Reads which function and which sizes the user means.

#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "server/ide/specialize/Specialize.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace tlsp {

static Error fail(const Twine &message) {
  return llvm::createStringError(message);
}

Expected<Statement *> findEntry(const Document &document, StringRef name) {
  name.consume_front("@");
  SmallVector<Statement *> named, open;
  for (const auto &section : document.getSections())
    section->walk([&](Statement &statement) {
      if (statement.bodies.empty() || !isFunction(document, statement))
        return;
      if (getSymbolName(document, statement) == (name.empty() ? "main" : name))
        named.push_back(&statement);
      auto symbol = dyn_cast_or_null<SymbolOpInterface>(statement.op);
      if (!symbol || symbol.isPublic())
        open.push_back(&statement);
    });
  if (named.size() == 1 || (named.empty() && name.empty() && open.size() == 1))
    return named.empty() ? open.front() : named.front();
  if (!named.empty())
    return fail("several functions are called @" +
                getSymbolName(document, *named.front()));
  return fail(name.empty() ? "there is no @main, nor just one public function; "
                             "name one with --function"
                           : "there is no function @" + name);
}

namespace {
class SettingReader {
public:
  SettingReader(Linter &linter, Statement &function)
      : document(linter.document),
        sizes(document, function.getSection(), &linter), function(function) {}

  Error read(StringRef name, StringRef value);
  std::vector<NameBinding> finish();

  std::optional<Note> refusal;

private:
  ValueRange getArguments() const {
    return function.op->getRegion(0).getArguments();
  }
  Value findArgument(StringRef name) const;
  Error readType(Value argument, StringRef text);
  void set(Quantity quantity, int64_t number);
  std::string listInputs();

  const Document &document;
  SectionSizes sizes;
  Statement &function;
  llvm::MapVector<Value, NameBinding> bound;
  /// Of the sizes that the file names.
  SizeBinding named;
};
} // namespace

Value SettingReader::findArgument(StringRef name) const {
  for (Value argument : getArguments())
    if (document.getSpelling(argument) == name.trim())
      return argument;
  return nullptr;
}

void SettingReader::set(Quantity quantity, int64_t number) {
  NameBinding &binding = bound[quantity.value];
  Type type = binding.type ? binding.type : quantity.value.getType();
  std::optional<int64_t> earlier = binding.number;
  std::string subject = document.getSpelling(quantity.value);
  if (quantity.kind == Quantity::Kind::Size) {
    SmallVector<int64_t> shape(cast<ShapedType>(type).getShape());
    if (int64_t size = std::exchange(shape[quantity.dim], number);
        ShapedType::isStatic(size))
      earlier = size;
    binding.type = withShape(type, shape);
    subject = nameComponent(quantity) + " of " + subject;
  } else {
    binding.number = number;
  }
  if (earlier && earlier != number && !refusal)
    refusal = {UnitContext::getRange(quantity.value),
               formatv("{0} of @{1} cannot be both {2} and {3}", subject,
                       getSymbolName(document, function), *earlier, number)};
}

Error SettingReader::readType(Value argument, StringRef text) {
  MLIRContext *context = argument.getContext();
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  Type type = parseType(text, context), written = argument.getType();
  if (!type || !isTensorOrMemRef(type))
    return fail("'" + text + "' is no tensor or memref type");
  if (!refines(type, written)) {
    refusal = {UnitContext::getRange(argument),
               formatv("{0} of @{1} is a {2}, so it cannot be a {3}",
                       document.getSpelling(argument),
                       getSymbolName(document, function), spell(written),
                       spell(type))};
    return Error::success();
  }
  auto earlier =
      cast_or_null<ShapedType>(std::exchange(bound[argument].type, type));
  if (earlier && earlier.hasRank() && cast<ShapedType>(type).hasRank() &&
      earlier.getRank() == cast<ShapedType>(type).getRank())
    for (auto [dim, size] : llvm::enumerate(earlier.getShape()))
      if (ShapedType::isStatic(size))
        set(Quantity::size(argument, dim), size);
  return Error::success();
}

std::string SettingReader::listInputs() {
  SmallVector<std::string> names;
  for (const SizeSymbol *input : sizes.analysis.getInputs(function.op))
    if (!input->name.empty())
      names.push_back(input->name.str());
  for (Value argument : getArguments())
    if (isOpen(argument.getType()) || argument.getType().isIndex())
      names.push_back(document.getSpelling(argument));
  return names.empty()
             ? "it has no dynamic input"
             : "it has " + llvm::join(ArrayRef(names).take_front(12), ", ");
}

Error SettingReader::read(StringRef name, StringRef value) {
  if (!isa_and_nonnull<FunctionOpInterface>(function.op))
    return fail("@" + getSymbolName(document, function) +
                " has an error, or is of an unknown dialect");
  Value argument = findArgument(name);
  if (argument && isTensorOrMemRef(argument.getType()) && value.contains('<'))
    return readType(argument, value);
  int64_t number;
  if (!llvm::to_integer(value, number, 10) || number < 0)
    return argument || !name.starts_with("%")
               ? fail("'" + value + "' is no size")
               : fail("@" + getSymbolName(document, function) +
                      " has no tensor or memref " + name + "; " + listInputs());
  if (argument) {
    auto tensor = dyn_cast<RankedTensorType>(argument.getType());
    if (!(tensor && !tensor.getRank() ? tensor.getElementType()
                                      : argument.getType())
             .isIntOrIndex() ||
        !getIntegerRange(argument.getType()).contains(number))
      return fail(formatv("{0} is a {1}, so it cannot be {2}", name,
                          spell(argument.getType()), number));
    set(Quantity::element(argument, 0), number);
    return Error::success();
  }
  if (StringRef inner = name;
      inner.consume_front("dim(") && inner.consume_back(")")) {
    auto [whole, digits] = inner.split(',');
    unsigned dim;
    if (argument = findArgument(whole);
        argument && llvm::to_integer(digits.trim(), dim, 10) &&
        Quantity::rank(argument).getWritten() > dim) {
      set(Quantity::size(argument, dim), number);
      return Error::success();
    }
  }
  for (const SizeSymbol *input : sizes.analysis.getInputs(function.op))
    if (!name.empty() && input->name == name)
      return named.try_emplace(input, number).first->second == number
                 ? Error::success()
                 : fail(name + " is set twice");
  return fail("@" + getSymbolName(document, function) + " has no input " +
              name + "; " + listInputs());
}

/// A named size holds for each argument that has it, however it was given.
std::vector<NameBinding> SettingReader::finish() {
  ShapeAnalysis &analysis = sizes.analysis;
  SmallVector<Quantity> related;
  for (Value argument : getArguments())
    for (Quantity quantity : getOpenQuantities(argument))
      if (auto symbols = analysis.getFormula(quantity)->getSymbols();
          !symbols.empty() && llvm::none_of(symbols, [](auto *symbol) {
            return symbol->name.empty();
          }))
        related.push_back(quantity);
  for (size_t known = -1; known != named.size();) {
    known = named.size();
    for (Quantity size : related)
      if (auto type = cast_or_null<ShapedType>(bound.lookup(size.value).type);
          type && !type.isDynamicDim(size.dim))
        analysis.bind(named, size, type.getDimSize(size.dim));
  }
  for (Quantity quantity : related)
    if (auto number = analysis.evaluate(analysis.getFormula(quantity), named);
        number >= 0)
      set(quantity, *number);
  std::vector<NameBinding> bindings;
  for (auto &[argument, binding] : bound) {
    binding.name = Document::getDefinition(argument).getRange().begin;
    bindings.push_back(binding);
  }
  return bindings;
}

Expected<Specialized> specialize(Linter &linter, Statement &function,
                                 ArrayRef<std::string> settings) {
  std::vector<NameBinding> bindings;
  {
    SettingReader reader(linter, function);
    for (StringRef setting : settings) {
      auto [name, value] = setting.split('=');
      if (value.trim().empty())
        return fail("'" + setting + "' is not NAME=VALUE");
      if (Error error = reader.read(name.trim(), value.trim()))
        return error;
    }
    if (!settings.empty())
      bindings = reader.finish();
    if (reader.refusal)
      return Specialized{reader.refusal};
  }
  if (bindings.empty())
    return fail("that gives no input a size");
  Revised revised(linter);
  return carryThrough(revised, bindings, Carry::Everywhere);
}

} // namespace tlsp
