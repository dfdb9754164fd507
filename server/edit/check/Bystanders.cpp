#include "server/edit/check/Bystanders.h"

using namespace llvm;

namespace tlsp {

static void
forEachSymbol(Statement &root,
              function_ref<void(uint64_t, bool isDefinition)> visit) {
  root.walk([&](Statement &statement) {
    for (const Name &name : statement.names)
      if (name.kind == Name::Kind::Symbol)
        visit(name.id, name.role == Name::Role::Definition);
  });
}

static bool touchesAny(Range range, ArrayRef<TextEdit> edits) {
  const TextEdit *next = partition_point(edits, [&](const TextEdit &edit) {
    return edit.range.end < range.begin;
  });
  return next != edits.end() && next->range.touches(range);
}

std::vector<TextEdit> cutBystanders(const Document &document, Range scope,
                                    ArrayRef<TextEdit> edits,
                                    ArrayRef<Statement *> drafted) {
  // A text fix may make a symbol, and an old error may excuse a new one.
  if (drafted.empty() || !document.getProblems().empty())
    return {};
  DenseSet<Statement *> roots(from_range, drafted), holders;
  for (Statement *at : drafted)
    while (at && holders.insert(at).second)
      at = at->getParent();
  auto changes = [&](Statement *unit) {
    for (Statement *at = unit; at; at = at->getParent())
      if (roots.contains(at))
        return true;
    return holders.contains(unit) || !unit->parent ||
           touchesAny(unit->getRange(), edits);
  };
  std::vector<Statement *> others, changing;
  for (Statement *unit : document.getUnits())
    if (scope.contains(unit->getRange()))
      (changes(unit) ? changing : others).push_back(unit);
  if (others.empty())
    return {};

  DenseSet<uint64_t> used, changed;
  for (const auto &section : document.getSections())
    if (section->getRange().touches(scope))
      forEachSymbol(*section, [&](uint64_t id, bool isDefinition) {
        if (!isDefinition)
          used.insert(id);
      });
  for (Statement *unit : changing)
    forEachSymbol(*unit, [&](uint64_t id, bool isDefinition) {
      if (isDefinition)
        changed.insert(id);
    });
  std::vector<TextEdit> cuts;
  for (Statement *unit : others) {
    bool isTied = false;
    forEachSymbol(*unit, [&](uint64_t id, bool isDefinition) {
      isTied |= (isDefinition ? used : changed).contains(id);
    });
    if (!isTied)
      cuts.push_back({unit->getRange()});
  }
  return cuts;
}

} // namespace tlsp
