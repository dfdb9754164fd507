#include "server/ide/specialize/SizeChoices.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// `<4x?x`: how the type of a value with a rank begins, behind its keyword.
static std::string spellSizes(Value value) {
  std::string text = "<";
  for (int64_t size : cast<ShapedType>(value.getType()).getShape())
    text += (ShapedType::isDynamic(size) ? "?" : std::to_string(size)) + "x";
  return text;
}

/// In the order in which statements usually spell their types.
static SmallVector<Value> listTypedValues(const Document &document,
                                          Statement &statement) {
  SmallVector<Value> values;
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Value && name.role != Name::Role::Result)
      if (Value value = document.getValue({&statement, &name}))
        values.push_back(value);
  if (auto function = dyn_cast_or_null<FunctionOpInterface>(statement.op);
      function && !function.isExternal() && !function.back().empty())
    llvm::append_range(values, function.back().back().getOperands());
  else if (statement.op)
    llvm::append_range(values, statement.op->getResults());
  return values;
}

/// The value whose type has these `sizes` in the text; null if there is none.
static Value findTyped(const Document &document, Range sizes) {
  StringRef text = document.getText(), spelling = sizes.in(text);
  Statement &statement = document.getStatementAt(sizes.begin);
  SmallVector<Value> values = listTypedValues(document, statement);
  llvm::erase_if(values, [&](Value value) {
    return !hasDynamicSize(value) || spellSizes(value) != spelling;
  });
  size_t before = 0, after = 0;
  for (Range own : getOwnRanges(statement))
    for (size_t at = own.begin;
         (at = text.take_front(own.end).find(spelling, at)) != StringRef::npos;
         ++at)
      if (char next = text[at + spelling.size()];
          next != '?' && !llvm::isDigit(next))
        (at < sizes.begin ? before : after) += at != sizes.begin;
  if (values.empty())
    return nullptr;
  return after && before < values.size() ? values[before] : values.back();
}

std::vector<SizeChoice> findSizeChoices(Linter &linter, Offset cursor) {
  const Document &document = linter.document;
  StringRef text = document.getText(), inSizes = "0123456789?x";
  if (!text.substr(cursor).starts_with("?") &&
      text.take_front(cursor).ends_with("?"))
    --cursor;
  StringRef head = text.take_front(cursor).rtrim(inSizes);
  if (!text.substr(cursor).starts_with("?x") || !head.ends_with("<"))
    return {};
  Range written = {
      Offset(head.size() - 1),
      Offset(text.size() - text.substr(cursor).ltrim(inSizes).size())};
  if (written.end == text.size())
    return {};
  SectionSizes sizes(document, document.getStatementAt(cursor).getSection(),
                     &linter);
  Value value = findTyped(document, written);
  if (!value)
    return {};
  const Formula *formula = sizes.analysis.getFormula(
      Quantity::size(value, text.slice(written.begin, cursor).count('x')));
  std::vector<SizeChoice> choices;
  for (const SizeSymbol *input : formula->getSymbols()) {
    if (formula->lost)
      break;
    auto [source, kind, dim] = input->quantity;
    std::string name = document.getSpelling(source);
    if (!input->name.empty())
      name = input->name;
    else if (kind == Quantity::Kind::Size)
      name = formatv("dim({0}, {1})", name, dim);
    std::string whole = sizes.wording.print(*formula);
    choices.push_back(
        {whole == name
             ? "Set this size..."
             : formatv("Set this size, {0}, by {1}...", whole, name).str(),
         name,
         getOffset(source.getParentRegion()
                       ->getParentOfType<FunctionOpInterface>())});
  }
  return choices;
}

} // namespace tlsp
