#include "server/ide/hover/SymbolicShapes.h"
#include "server/ide/hover/UnitFacts.h"
#include "server/syntax/LineIndex.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace tlsp;
using llvm::formatv;

SectionSizes::SectionSizes(const Document &document, Statement &section,
                           const Linter *linter)
    // The view leaves the document as it found it.
    : section(section), view(const_cast<Document &>(document), section),
      symbols(document, linter), analysis(symbols),
      wording{document, analysis} {
  analysis.lookEverywhere();
}

bool tlsp::hasDynamicSize(Value value) {
  return isa<RankedTensorType, MemRefType>(value.getType()) &&
         !cast<ShapedType>(value.getType()).hasStaticShape();
}

std::string SectionSizes::getTellingShape(Value value) {
  auto tells = [&](Quantity size) {
    const Formula *formula = analysis.getFormula(size);
    const Factor *factor = formula->getFactor();
    return !formula->lost && !(factor && factor->symbol.quantity == size &&
                               factor->symbol.name.empty());
  };
  return hasDynamicSize(value) && llvm::any_of(getOpenQuantities(value), tells)
             ? wording.printShape(value)
             : "";
}

std::vector<std::string> tlsp::explainShape(const Document &document,
                                            Value value, Markup markup) {
  NameRef definition = Document::getDefinition(value);
  if (!definition || !hasDynamicSize(value))
    return {};
  SmallVector<Value> group = getValues(definition);
  size_t number = llvm::find(group, value) - group.begin();
  SectionSizes sizes(document, definition.statement->getSection());
  value = getValues(definition)[number];

  LineIndex lines(document.getText());
  std::vector<std::string> paragraphs, notes;
  auto addNote = [&](const Note &note) {
    notes.push_back(formatv("- {0} (line {1})", note.message,
                            lines.getLine(note.range.begin) + 1));
  };
  llvm::SetVector<const SizeSymbol *> inputs;
  for (Quantity size : getOpenQuantities(value))
    if (const Formula *formula = sizes.analysis.getFormula(size);
        !formula->lost)
      inputs.insert_range(formula->getSymbols());
  if (std::string shape = sizes.getTellingShape(value); !shape.empty()) {
    paragraphs.push_back("Its shape is " + markup.code(shape) + ".");
    for (const SizeSymbol *input : inputs)
      addNote(sizes.wording.describeInput(*input, "`"));
  }
  for (Quantity size : getOpenQuantities(value)) {
    if (!sizes.wording.printSize(value, size.dim).empty())
      continue;
    Note loss = sizes.wording.describeLoss(size, "`");
    loss.message =
        formatv("the formula of dim {0} is {1}", size.dim, loss.message);
    addNote(loss);
  }
  if (!notes.empty())
    paragraphs.push_back(markup.convert(llvm::join(notes, "\n")));
  return paragraphs;
}
