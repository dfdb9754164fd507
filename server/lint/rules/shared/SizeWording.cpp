#include "server/lint/rules/shared/SizeWording.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/edit/Originals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static std::string getName(const Document &document, Value value) {
  std::string name = document.getSpelling(value);
  return name.empty() ? "an unnamed value" : name;
}

/// A name that could end the quote is left out.
static std::string nameFunction(Value value, StringRef quote) {
  auto function =
      value.getParentRegion()->getParentOfType<FunctionOpInterface>();
  StringRef name = function.getName();
  if (name.find_first_of("`\n\r") != StringRef::npos)
    return "its function";
  return formatv("{0}@{1}{0}", quote, name);
}

std::string SizeWording::print(const Formula &formula) const {
  return analysis.print(formula,
                        [&](Value value) { return getName(document, value); });
}

std::string SizeWording::printSize(Value value, unsigned dim) const {
  const Formula *formula = analysis.getFormula(Quantity::size(value, dim));
  return formula->lost ? "" : print(*formula);
}

std::string SizeWording::printShape(Value value) const {
  SmallVector<std::string> sizes;
  for (unsigned dim :
       llvm::seq<unsigned>(cast<ShapedType>(value.getType()).getRank())) {
    std::string size = printSize(value, dim);
    sizes.push_back(size.empty() ? "?" : size);
  }
  return "[" + llvm::join(sizes, ", ") + "]";
}

Note SizeWording::describeInput(const SizeSymbol &input,
                                StringRef quote) const {
  Value value = input.quantity.value;
  std::string place = formatv("{0}{1}{0}", quote, getName(document, value));
  if (input.quantity.kind == Quantity::Kind::Size)
    place = nameComponent(input.quantity) + " of " + place;
  std::string role =
      (isFunctionArgument(value) ? "an input of "
                                 : "which is worked out from the inputs of ") +
      nameFunction(value, quote);
  return {UnitContext::getRange(value),
          input.name.empty()
              ? place + " is " + role
              : formatv("{0}{1}{0} is {2}, {3}", quote, input.name, place, role)
                    .str()};
}

Note SizeWording::describeLoss(Quantity size, StringRef quote) const {
  const SizeSymbol *lost = analysis.getFormula(size)->lost;
  if (!lost)
    return {UnitContext::getRange(size.value), "too long to show"};
  Value value = (lost->cause ? lost->cause : lost)->quantity.value;
  std::string name = formatv("{0}{1}{0}", quote, getName(document, value));
  Range range = UnitContext::getRange(value);
  if (isFunctionArgument(value))
    return {range, formatv("lost at {0}, an argument of {1}{2}", name,
                           nameFunction(value, quote),
                           analysis.getFlow().getSources(value).empty()
                               ? ""
                               : " whose calls may differ in it")};
  Operation *op = value.getDefiningOp();
  std::string opName = document.getFullOpName(
      *getNearestStatement(op ? op : value.getParentBlock()->getParentOp()));
  llvm::erase_if(opName, [](char c) { return c == '`' || !llvm::isPrint(c); });
  return {range,
          formatv("lost at {0}{1}{0}, which gives {2}", quote, opName, name)};
}

} // namespace tlsp
