#include "server/ide/hover/UnitFacts.h"
#include "mlir/IR/Operation.h"
#include "server/analysis/CompilerFacts.h"
#include "server/analysis/DocumentAnalysis.h"
#include "server/edit/Originals.h"

using namespace tlsp;

UnitFacts::UnitFacts(const Document &document, FindReport findReport,
                     Offset offset)
    : unit(findUnit(document, offset)),
      report(unit ? findReport(*unit) : nullptr) {}

const ValueFact *UnitFacts::find(NameRef definition, uint32_t number) const {
  const ValueFact *ours = nullptr;
  if (report && definition && unit->getRange().contains(definition.getRange()))
    ours = report->findFact(definition.getRange().begin - unit->getBegin(),
                            number);
  // Ours says more, where it says anything.
  auto tellsFold = [](const ValueFact &fact) {
    return !fact.foldedType.empty() || !fact.constant.empty() ||
           !fact.replacement.empty();
  };
  const CompilerFacts::Value *told = findToldValue(definition, number);
  return told && tellsFold(told->fact) && !(ours && tellsFold(*ours)) &&
                 isToldCurrent(*definition.statement)
             ? &told->fact
             : ours;
}

static uint32_t getNumberInGroup(NameRef definition, mlir::Value value) {
  llvm::SmallVector<mlir::Value> group = getValues(definition);
  return llvm::find(group, value) - group.begin();
}

const ValueFact *UnitFacts::find(mlir::Value value) const {
  NameRef definition = Document::getDefinition(value);
  return definition ? find(definition, getNumberInGroup(definition, value))
                    : nullptr;
}

llvm::StringRef tlsp::findToldType(mlir::Value value) {
  NameRef definition = Document::getDefinition(value);
  const CompilerFacts::Value *told =
      definition && !definition.statement->prototype
          ? findToldValue(definition, getNumberInGroup(definition, value))
          : nullptr;
  return told ? llvm::StringRef(told->type) : "";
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
