#include "server/lint/rules/shared/PublicSignature.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/lint/rules/shared/UnitShapes.h"

using namespace mlir;

namespace tlsp {

static Operation *findFunctionAt(Operation *op, Symbols &symbols) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return symbols.findCallee(call);
  if (op->hasTrait<OpTrait::ReturnLike>())
    return op->getParentOp();
  if (!isShapeCast(op))
    return op;
  for (Operation *user : op->getUsers())
    if (isa<CallOpInterface>(user) || user->hasTrait<OpTrait::ReturnLike>())
      return findFunctionAt(user, symbols);
  return nullptr;
}

static bool hasOpenPublicSignature(FunctionOpInterface function) {
  return function && !function.isExternal() && !function.isPrivate() &&
         (llvm::any_of(function.getArgumentTypes(), isOpen) ||
          llvm::any_of(function.getResultTypes(), isOpen));
}

std::optional<Finding> findSignatureAction(Document &document,
                                           Statement &statement) {
  Operation *op = statement.op;
  if (!op || !(isShapeCast(op) || op->hasTrait<OpTrait::ReturnLike>() ||
               isa<CallOpInterface, FunctionOpInterface>(op)))
    return std::nullopt;
  FixContext context(document, statement);
  context.readOtherUnits();
  DocumentSymbols symbols(context);
  auto function = dyn_cast_or_null<FunctionOpInterface>(
      statement.op ? findFunctionAt(statement.op, symbols) : nullptr);
  if (!hasOpenPublicSignature(function))
    return std::nullopt;
  // Editors ask whenever the cursor moves.
  ShapeAnalysis analysis(symbols, function);
  analysis.lookOnlyNearby();
  if (planSignature(analysis, function).empty())
    return std::nullopt;
  Fix fix = {.kind = Fix::Kind::Custom,
             .title =
                 ("Tighten the public signature of @" + function.getName() +
                  " (unsafe: callers in other files will break)")
                     .str(),
             .safe = false,
             .automatic = false,
             .targets = {UnitContext::getTarget(function)}};
  return Finding{.rule = &rules::needlessCast,
                 .range = UnitContext::getRange(function.getOperation()),
                 .fixes = {fix}};
}

llvm::Expected<Draft> tightenSignature(FixContext &context, const Fix &fix) {
  Operation *function = context.getOp(fix.targets.front());
  if (!function)
    return llvm::createStringError("the text has changed");
  auto planner = [&](ShapeAnalysis &analysis, ArrayRef<Operation *>) {
    return planSignature(analysis, function);
  };
  return draftPlans(context, &fix, planner, function);
}

} // namespace tlsp
