#include "server/ide/InlayHints.h"
#include "server/ide/Spelling.h"
#include "server/ide/Syntax.h"

using namespace tlsp;

static void addHints(const UnitFacts &facts, NameRef definition,
                     std::vector<InlayHint> &hints) {
  constexpr size_t maxConstantSize = 40, maxTypeSize = 80;
  uint32_t count = getValues(definition).size();
  for (uint32_t number = 0; number < count; ++number) {
    const ValueFact *fact = facts.find(definition, number);
    if (!fact)
      continue;
    Offset end = definition.getRange().end;
    std::string prefix = count > 1 ? "#" + std::to_string(number) + " " : "";
    if (!fact->constant.empty() && !definesConstant(*definition.statement))
      hints.push_back({end, prefix + shorten(fact->constant, maxConstantSize),
                       false, fact->constantIsOurs});
    else if (!fact->foldedType.empty())
      hints.push_back({end, prefix + shorten(fact->foldedType, maxTypeSize),
                       true, fact->foldedTypeIsOurs});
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
      addHints(*facts, definition, hints);
    }
  });
  return hints;
}
