#include "server/lint/mistakes/Disagreements.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "server/model/link/Scopes.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace tlsp {

Value findMistyped(const Document &document, NameRef use) {
  if (!use || use.name->role != Name::Role::Use || !use.name->demanded ||
      !use.statement->prototype)
    return {};
  Value value = document.getValue(use);
  if (!value || value.getType() == use.name->demanded ||
      differOnlyInForeign(value.getType(), use.name->demanded))
    return {};
  return value;
}

static std::optional<FunctionType> getFunctionType(Statement *statement) {
  auto function =
      dyn_cast_if_present<func::FuncOp>(statement ? statement->op : nullptr);
  TypeAttr type = function ? function.getFunctionTypeAttr() : TypeAttr();
  if (!type || !isa<FunctionType>(type.getValue()))
    return std::nullopt;
  return cast<FunctionType>(type.getValue());
}

std::optional<Contract> findContract(const Document &document,
                                     Statement &statement) {
  if (isa_and_present<func::ReturnOp>(statement.op))
    if (auto type = getFunctionType(statement.getParent()))
      return Contract{statement.getParent(), type->getResults(), {}};
  if (!isa_and_present<func::CallOp>(statement.op))
    return std::nullopt;
  for (Name &name : statement.names) {
    if (name.kind != Name::Kind::Symbol)
      continue;
    Statement *callee = document.findDefinition({&statement, &name}).statement;
    if (auto type = getFunctionType(callee))
      return Contract{callee, type->getInputs(), type->getResults()};
    break;
  }
  return std::nullopt;
}

bool takesOuts(const Document &document, const Statement &statement) {
  StringRef name = statement.getOpNameRange().in(document.getText());
  if (!name.starts_with("linalg.") || name.ends_with("pack"))
    return false;
  auto op =
      RegisteredOperationName::lookup(name, &document.getWorkspace().context);
  return op && op->hasInterface<DestinationStyleOpInterface>();
}

void askAboutInvalid(const Document &document, const Statement &statement,
                     StringRef purpose, function_ref<void()> work) {
  constexpr size_t maxKeyBytes = 4096;
  Workspace &workspace = document.getWorkspace();
  StringRef text = statement.getRange().in(document.getText());
  uint64_t key = llvm::xxh3_64bits(text.take_front(maxKeyBytes)) ^
                 llvm::xxh3_64bits(purpose);
  if (!workspace.watch.findCrashes(Phase::Verify, key).empty())
    return;
  Watch::Task task(workspace.watch, Phase::Verify, key,
                   workspace.statementMs + text.size() / 1000);
  work();
}

} // namespace tlsp
