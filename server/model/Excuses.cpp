#include "server/model/Excuses.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/model/Instantiate.h"
#include "server/model/Scopes.h"
#include "server/model/Symbols.h"

using namespace mlir;
using namespace tlsp;

static bool mentions(StringRef message,
                     std::initializer_list<StringRef> words) {
  return llvm::any_of(words,
                      [&](StringRef word) { return message.contains(word); });
}

/// Discardable attributes do not count: no op's verifier reads them.
static bool dependsOnForeign(Operation *op) {
  auto isForeign = [](Type type) { return containsForeign(type); };
  if (llvm::any_of(op->getOperandTypes(), isForeign) ||
      llvm::any_of(op->getResultTypes(), isForeign))
    return true;
  Attribute inherent = op->getPropertiesStorageSize()
                           ? op->getPropertiesAsAttribute()
                           : op->getAttrDictionary();
  return inherent && containsForeign(inherent);
}

static bool hasUnsoundAncestor(Statement &statement) {
  for (Statement *outer = statement.getParent(); outer;
       outer = outer->getParent())
    if (!outer->headVerified)
      return true;
  return false;
}

static bool hasUnsoundProducer(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    Statement *definer = getDefiner(operand);
    return definer && !definer->headVerified;
  });
}

/// Whether a body has a broken label, or ends with what may be a terminator.
static bool hasUnsoundBody(Statement &statement) {
  for (auto &body : statement.bodies) {
    for (auto &inner : body->statements)
      if (inner->kind == Statement::Kind::Label && !inner->prototype)
        return true;
    Operation *implicit = getImplicitTerminator(*body);
    if (implicit && isStandIn(implicit->getPrevNode()))
      return true;
  }
  return false;
}

static bool holdsStandIn(Statement &statement) {
  return statement.op
      ->walk([](Operation *op) {
        return isStandIn(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool tlsp::isScriptWithStandIn(Statement &statement) {
  Operation *op = statement.op;
  return !statement.bodies.empty() &&
         (op->getName().getDialectNamespace() == "transform" ||
          op->getDiscardableAttr("transform.with_named_sequence")) &&
         holdsStandIn(statement);
}

bool tlsp::isExcused(Statement &statement, StringRef message) {
  Operation *op = statement.op;
  if (mentions(message, {"only", "children", "side effect", "Interface"}) &&
      holdsStandIn(statement))
    return true;
  if (statement.prototype->mentionsForeign && !isa<FunctionOpInterface>(op) &&
      (dependsOnForeign(op) || mentions(message, {"#tlsp.", "!tlsp."})))
    return true;
  if (hasUnsoundBody(statement))
    return true;
  if (Statement *next = Document::getStatement(op->getNextNode()))
    if (next->state == Statement::State::Broken && message.contains("last"))
      return true;
  if (mentions(message, {"parent", "ancestor", "nested", "inside", "within",
                         "enclos", "appear", "module", "scope", "symbol"}) &&
      hasUnsoundAncestor(statement))
    return true;
  return mentions(message, {"symbol", "dimension id", "constant", "defined",
                            "resolvable", "originate", "produced"}) &&
         hasUnsoundProducer(op);
}

bool tlsp::isSymbolUseExcused(Document::State &state, Statement &statement) {
  // A dump of one function leaves out the rest of its module.
  bool isDump = state.sectionStates[&statement.getSection()].isDump;
  for (Name &name : statement.names) {
    if (name.kind != Name::Kind::Symbol || name.role != Name::Role::Use)
      continue;
    NameRef target = findSymbol(state, {&statement, &name});
    if (target ? !target.statement->prototype ||
                     isStandIn(target.statement->op->getParentOp())
               : isDump)
      return true;
  }
  return false;
}
