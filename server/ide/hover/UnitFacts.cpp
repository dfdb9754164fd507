#include "server/ide/hover/UnitFacts.h"
#include "mlir/IR/Operation.h"
#include "server/analysis/DocumentAnalysis.h"
#include "server/edit/Originals.h"

using namespace tlsp;

UnitFacts::UnitFacts(const Document &document, FindReport findReport,
                     Offset offset)
    : unit(findUnit(document, offset)),
      report(unit ? findReport(*unit) : nullptr) {}

const ValueFact *UnitFacts::find(NameRef definition, uint32_t number) const {
  if (!report || !definition ||
      !unit->getRange().contains(definition.getRange()))
    return nullptr;
  return report->findFact(definition.getRange().begin - unit->getBegin(),
                          number);
}

const ValueFact *UnitFacts::find(mlir::Value value) const {
  NameRef definition = Document::getDefinition(value);
  if (!definition)
    return nullptr;
  llvm::SmallVector<mlir::Value> group = getValues(definition);
  return find(definition, llvm::find(group, value) - group.begin());
}

bool tlsp::isCast(mlir::Operation *op) {
  llvm::StringRef name = op ? op->getName().getStringRef() : "";
  return (name == "tensor.cast" || name == "memref.cast") &&
         op->getNumOperands() == 1 && op->getNumResults() == 1;
}

bool tlsp::definesConstant(const Statement &statement) {
  return statement.op && isConstant(statement.op);
}

llvm::SmallVector<mlir::Value> tlsp::getValues(NameRef definition) {
  const Name &name = *definition.name;
  if (!name.value)
    return {};
  auto first = mlir::dyn_cast<mlir::OpResult>(name.value);
  if (!first || name.role != Name::Role::Result)
    return {name.value};
  return llvm::to_vector_of<mlir::Value>(
      first.getOwner()
          ->getResults()
          .drop_front(first.getResultNumber())
          .take_front(std::max(name.number, 1u)));
}
