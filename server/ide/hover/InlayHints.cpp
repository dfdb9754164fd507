#include "server/ide/hover/InlayHints.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/SymbolicShapes.h"

using namespace tlsp;

/// The end of the name's line, or of its statement if that comes first.
static Offset findEnd(const Document &document, NameRef name) {
  llvm::StringRef text =
      document.getText().take_front(name.statement->getRange().end);
  return findLineEnd(text, name.getRange().end);
}

namespace {
/// A value with a `?` and no other hint.
struct OpenValue {
  NameRef definition;
  unsigned number;
};
} // namespace

static InlayHint makeTypeHint(NameRef definition, unsigned number,
                              llvm::StringRef text, bool isOurs) {
  constexpr size_t maxSize = 80;
  std::string prefix = getValues(definition).size() > 1
                           ? ": #" + std::to_string(number) + " "
                           : ": ";
  return {definition.getRange().end, prefix + shorten(text, maxSize), true,
          isOurs};
}

static void addShapeHints(const Document &document,
                          llvm::ArrayRef<OpenValue> values,
                          std::vector<InlayHint> &hints) {
  // The analysis runs the ops' own type inference, which may crash.
  constexpr uint32_t bytesPerMs = 2000;
  Watch &watch = document.getWorkspace().watch;
  uint64_t key = document.getText().size();
  if (values.empty() || !watch.findCrashes(Phase::Print, key).empty())
    return;
  Watch::Task task(watch, Phase::Print, key, 2000 + key / bytesPerMs);
  std::optional<SectionSizes> sizes;
  for (auto [definition, number] : values) {
    if (Statement &section = definition.statement->getSection();
        !sizes || &sizes->section != &section)
      sizes.emplace(document, section);
    if (std::string shape =
            sizes->getTellingShape(getValues(definition)[number]);
        !shape.empty())
      hints.push_back(makeTypeHint(definition, number, shape, /*isOurs=*/true));
  }
}

static void addHints(const Document &document, const UnitFacts &facts,
                     NameRef definition, std::vector<InlayHint> &hints,
                     std::vector<OpenValue> &open) {
  constexpr size_t maxConstantSize = 40;
  Statement &statement = *definition.statement;
  llvm::SmallVector<mlir::Value> values = getValues(definition);
  for (auto [number, value] : llvm::enumerate(values)) {
    const ValueFact *fact = facts.find(definition, number);
    if (fact && !fact->constant.empty() && !definesConstant(statement)) {
      mlir::Operation *op = value.getDefiningOp();
      bool isAlone = op && op->getNumResults() == 1 && statement.bodies.empty();
      hints.push_back({findEnd(document, definition),
                       (isAlone ? "" : document.getSpelling(value) + " ") +
                           "folds to " +
                           shorten(fact->constant, maxConstantSize),
                       false, fact->constantIsOurs});
    } else if (fact && !fact->foldedType.empty()) {
      hints.push_back(makeTypeHint(definition, number, fact->foldedType,
                                   fact->foldedTypeIsOurs));
    } else if (hasDynamicSize(value)) {
      open.push_back({definition, unsigned(number)});
    }
  }
}

std::vector<InlayHint> tlsp::getInlayHints(const Document &document,
                                           FindReport findReport, Range range) {
  std::vector<InlayHint> hints;
  std::vector<OpenValue> open;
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
      addHints(document, *facts, definition, hints, open);
    }
  });
  addShapeHints(document, open, hints);
  llvm::stable_sort(hints, [](const InlayHint &a, const InlayHint &b) {
    return a.offset < b.offset;
  });
  return hints;
}
