#include "server/lint/rules/shared/UnitShapes.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/analysis/Losses.h"
#include "server/analysis/SymbolRevision.h"
#include "server/lint/Linter.h"
#include "server/model/link/Symbols.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// The statement's symbol in that role, if it has just one.
static NameRef findOnlySymbol(Operation *op, Name::Role role) {
  Statement *statement = Document::getStatement(op);
  if (!statement)
    return {};
  SmallVector<Name *, 2> found;
  for (Name &name : statement->names)
    if (name.kind == Name::Kind::Symbol && name.role == role)
      found.push_back(&name);
  return found.size() == 1 ? NameRef{statement, found.back()} : NameRef();
}

bool DocumentSymbols::isInBrokenUnit(const Statement &statement) const {
  Statement *unit = linter ? linter->getUnitAt(statement.getBegin()) : nullptr;
  return unit && linter->hasErrors(*unit);
}

Operation *DocumentSymbols::findCallee(CallOpInterface call) {
  NameRef use = findOnlySymbol(call, Name::Role::Use);
  if (!use || !isa<SymbolRefAttr>(call.getCallableForCallee()))
    return nullptr;
  readOtherUnits(use.name->id);
  NameRef definition = document.findDefinition(use);
  return definition && !isInBrokenUnit(*definition.statement)
             ? definition.statement->op
             : nullptr;
}

std::optional<SmallVector<Operation *>>
DocumentSymbols::findUsers(Operation *function) {
  NameRef definition = findOnlySymbol(function, Name::Role::Definition);
  // A pass dump may hold a function without its callers.
  if (!definition ||
      !document.getDumpTitle(definition.statement->getSection()).empty())
    return std::nullopt;
  readOtherUnits(definition.name->id);
  auto symbol = dyn_cast<SymbolOpInterface>(function);
  if (!symbol || isInBrokenUnit(*definition.statement))
    return std::nullopt;
  if (linter && symbol.isPrivate() &&
      linter->getHiddenCallers().mayCall(definition.name->id)) {
    readOtherUnits(wholeText);
    return std::nullopt;
  }
  // Only RUN lines tell that the chunks are programs of their own.
  bool isSplit = linter && linter->isLitTest();
  Statement &section = definition.statement->getSection();
  SmallVector<Operation *> calls;
  // Each function that meets a popular one would else visit all its calls.
  constexpr size_t maxCallsAfar = 64;
  size_t callsAfar = 0;
  for (Statement *statement :
       findSymbolMentions(document.getState(), definition.name->id)) {
    if (isSplit && &statement->getSection() != &section)
      continue;
    // What a stand-in or an alias does with a symbol is a guess.
    if (!statement->op || isStandIn(statement->op))
      return std::nullopt;
    if (subject && subject != function && !subject->isAncestor(statement->op) &&
        ++callsAfar > maxCallsAfar)
      return std::nullopt;
    for (Name &name : statement->names) {
      if (name.id != definition.name->id || name.role == Name::Role::Definition)
        continue;
      NameRef meant = document.findDefinition({statement, &name});
      if (!meant || !isa<CallOpInterface>(statement->op) ||
          !findOnlySymbol(statement->op, Name::Role::Use) ||
          isInBrokenUnit(*statement))
        return std::nullopt;
      if (meant == definition)
        calls.push_back(statement->op);
    }
  }
  return calls;
}

std::string DocumentSymbols::getUnknownName(Operation *op) {
  Statement *statement = isStandIn(op) ? Document::getStatement(op) : nullptr;
  return statement && statement->state == Statement::State::Foreign
             ? document.getFullOpName(*statement)
             : Symbols::getUnknownName(op);
}

UnitShapes::UnitShapes(UnitContext &context)
    : symbols(context), analysis(symbols) {}

std::string nameComponent(Quantity quantity) {
  switch (quantity.kind) {
  case Quantity::Kind::Size:
    return formatv("dim {0}", quantity.dim);
  case Quantity::Kind::Stride:
    return formatv("stride {0}", quantity.dim);
  case Quantity::Kind::Element:
    return formatv("element {0}", quantity.dim);
  case Quantity::Kind::Rank:
    return "the rank";
  case Quantity::Kind::Offset:
    return "the offset";
  default:
    return "the value";
  }
}

std::string nameQuantity(const UnitContext &context, Quantity quantity,
                         StringRef quote) {
  std::string name = (quote + context.nameOf(quantity.value) + quote).str();
  auto tensor = dyn_cast<RankedTensorType>(quantity.value.getType());
  if (quantity.kind == Quantity::Kind::Index ||
      (quantity.kind == Quantity::Kind::Element && tensor && !tensor.getRank()))
    return name;
  return nameComponent(quantity) + " of " + name;
}

std::optional<Fix> describePlan(UnitContext &context, const CastPlan &plan,
                                Operation *op, std::string title) {
  UnitShapes &shapes = context.getShared<UnitShapes>();
  eval::Judgement judgement =
      judgePlan(plan, context.unit.op, shapes.symbols, shapes.checker);
  if (judgement.verdict == eval::Verdict::Changed)
    return std::nullopt;
  return Fix{.kind = Fix::Kind::Custom,
             .title = title + describeUnchecked(judgement.reason),
             .safe = judgement.verdict == eval::Verdict::Kept,
             .size = uint32_t(plan.types.size()),
             .targets = {UnitContext::getTarget(op, plan.types.size())}};
}

llvm::Expected<Draft> draftPlans(FixContext &context,
                                 ArrayRef<const Fix *> fixes, Planner planner,
                                 Operation *opened) {
  SmallVector<Operation *> ops;
  for (const Fix *fix : fixes)
    if (Operation *op = context.getOp(fix->targets.front()))
      ops.push_back(op);
  DocumentSymbols symbols(context);
  auto plan = [&](bool isNearby) {
    ShapeAnalysis analysis(symbols, opened);
    if (isNearby)
      analysis.lookOnlyNearby();
    return planner(analysis, ops);
  };
  // A report lists every fix, and tracing each one's sizes back to the start of
  // a long function would be quadratic.
  std::vector<CastPlan> plans;
  if (fixes.size() == 1)
    plans = plan(/*isNearby=*/true);
  if (plans.size() != 1 ||
      plans.front().types.size() != fixes.front()->targets.front().code)
    plans = plan(/*isNearby=*/false);
  // The plans of findings have their verdicts already.
  if (eval::ValueChecker checker; opened)
    llvm::erase_if(plans, [&](const CastPlan &each) {
      return judgePlan(each, context.unit.op, symbols, checker, opened)
                 .verdict == eval::Verdict::Changed;
    });
  if (plans.empty())
    return llvm::createStringError("these types can no longer be tightened");
  return draftWithPlans(context.unit.op, plans);
}

} // namespace tlsp
