#include "server/lint/UnitContext.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "mlir/IR/OpDefinition.h"
#include "server/analysis/SymbolRevision.h"
#include "server/edit/Originals.h"
#include "server/lint/Linter.h"

using namespace mlir;

namespace tlsp {

UnitContext::UnitContext(const Linter &linter, Statement &unit,
                         const Canonicalized &canonicalized,
                         const ValueOutcomes &outcomes, bool wantsFacts)
    : linter(&linter), document(linter.document), settings(linter.settings),
      unit(unit), canonicalized(canonicalized), outcomes(outcomes),
      wantsFacts(wantsFacts) {
  unit.op->walk([&](Operation *op) {
    if (isShapeCast(op))
      casts.push_back(op);
    else if (op->use_empty() && op->hasTrait<OpTrait::ConstantLike>())
      unusedConstants.push_back(op);
  });
}

UnitContext::~UnitContext() = default;

Finding &UnitContext::report(const Rule &rule, Operation *op,
                             std::string message) {
  reported.insert(op);
  return result.findings.emplace_back(
      Finding{&rule, rule.severity, getRange(op), std::move(message)});
}

void UnitContext::readOtherUnits(uint64_t symbol) {
  if (!sectionView)
    sectionView.emplace(document, unit.getSection());
  // The calls of a hidden function are hidden too, and lead us nowhere.
  result.symbolsRead.push_back(sectionView->hidesSymbol ? wholeText : symbol);
}

ValueFact *UnitContext::getFact(Value value) {
  if (!wantsFacts)
    return nullptr;
  if (auto found = factIndices.find(value); found != factIndices.end())
    return &result.facts[found->second];
  NameRef name = Document::getDefinition(value);
  if (!name || !unit.getRange().contains(name.getRange()))
    return nullptr;
  factIndices[value] = result.facts.size();
  ValueFact &fact = result.facts.emplace_back();
  fact.definition = name.getRange().begin;
  auto first = dyn_cast_if_present<OpResult>(name.name->value);
  if (auto own = dyn_cast<OpResult>(value); own && first)
    fact.number = own.getResultNumber() - first.getResultNumber();
  return &fact;
}

std::string UnitContext::nameOf(Value value) const {
  std::string name = document.getSpelling(value);
  return name.empty() ? "the value" : name;
}

Range UnitContext::getRange(Operation *op) {
  return getNearestStatement(op)->getOpNameRange();
}

Range UnitContext::getRange(Value value) {
  if (NameRef name = Document::getDefinition(value))
    return name.getRange();
  Operation *op = value.getDefiningOp();
  return getRange(op ? op : value.getParentBlock()->getParentOp());
}

Fix::Target UnitContext::getTarget(Operation *op, uint32_t code) {
  return {getNearestStatement(op)->getBegin(), code};
}

UnitReport UnitContext::takeReport() {
  for (Operation *op : protectedOps)
    result.protectedOps.push_back(getOffset(op));
  llvm::sort(result.protectedOps);
  llvm::sort(result.symbolsRead);
  result.symbolsRead.erase(llvm::unique(result.symbolsRead),
                           result.symbolsRead.end());
  for (const Finding &finding : result.findings)
    for (const Note &note : finding.notes)
      result.pointsOutside |= !unit.getRange().contains(note.range);
  llvm::sort(result.facts, [](const ValueFact &a, const ValueFact &b) {
    return std::tie(a.definition, a.number) < std::tie(b.definition, b.number);
  });
  return std::move(result);
}

FixContext::FixContext(const Linter &linter, Statement &unit)
    : linter(&linter), document(linter.document), unit(unit) {}

Operation *FixContext::getOp(const Fix::Target &target) const {
  Statement &statement = document.getStatementAt(target.op);
  return statement.getBegin() == target.op ? statement.op : nullptr;
}

void FixContext::readOtherUnits(uint64_t) {
  if (!sectionView)
    sectionView.emplace(document, unit.getSection());
}

} // namespace tlsp
