#include "server/ide/hover/InlayHints.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"

using namespace tlsp;

/// The end of the name's line, or of its statement if that comes first.
static Offset findEnd(const Document &document, NameRef name) {
  llvm::StringRef text =
      document.getText().take_front(name.statement->getRange().end);
  return findLineEnd(text, name.getRange().end);
}

static void addHints(const Document &document, const UnitFacts &facts,
                     NameRef definition, std::vector<InlayHint> &hints) {
  constexpr size_t maxConstantSize = 40, maxTypeSize = 80;
  Statement &statement = *definition.statement;
  llvm::SmallVector<mlir::Value> values = getValues(definition);
  for (auto [number, value] : llvm::enumerate(values)) {
    const ValueFact *fact = facts.find(definition, number);
    if (!fact)
      continue;
    if (!fact->constant.empty() && !definesConstant(statement)) {
      mlir::Operation *op = value.getDefiningOp();
      bool isAlone = op && op->getNumResults() == 1 && statement.bodies.empty();
      hints.push_back({findEnd(document, definition),
                       (isAlone ? "" : document.getSpelling(value) + " ") +
                           "folds to " +
                           shorten(fact->constant, maxConstantSize),
                       false, fact->constantIsOurs});
    } else if (!fact->foldedType.empty()) {
      std::string prefix =
          values.size() > 1 ? ": #" + std::to_string(number) + " " : ": ";
      hints.push_back({definition.getRange().end,
                       prefix + shorten(fact->foldedType, maxTypeSize), true,
                       fact->foldedTypeIsOurs});
    }
  }
}

std::vector<InlayHint> tlsp::getInlayHints(const Document &document,
                                           FindReport findReport, Range range) {
  std::vector<InlayHint> hints;
  std::optional<UnitFacts> facts;
  walkRange(document, range, [&](Statement &statement) {
    for (Name &name : statement.names) {
      NameRef definition{&statement, &name};
      if (!name.definesValue())
        continue;
      Offset end = definition.getRange().end;
      if (!range.touches({end, end}))
        continue;
      if (!facts || !facts->unit || !facts->unit->getRange().contains(end))
        facts.emplace(document, findReport, statement.getBegin());
      addHints(document, *facts, definition, hints);
    }
  });
  return hints;
}
