#include "server/model/verify/Verifier.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "dialect/ir/StandIn.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "server/model/verify/OperandNames.h"

#include "mlir/IR/Verifier.h"
#include "server/model/Instantiate.h"
#include "server/model/link/Scopes.h"
#include "server/model/link/Symbols.h"
#include "server/model/verify/Doubts.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace tlsp;

/// A few verifiers look further than an op's neighbours, so as much around an
/// edit as fits in this many bytes is checked again in full.
static constexpr Offset wholeCheckLimit = 16384;

Verifier::Verifier(Document::State &state)
    : state(state),
      handler(&state.workspace.context, [this](Diagnostic &diagnostic) {
        if (failure || diagnostic.getSeverity() != DiagnosticSeverity::Error)
          return success();
        failure = {Problem::Kind::Invalid,
                   {},
                   getMessage(diagnostic),
                   {},
                   Document::getStatement(diagnostic.getLocation())};
        complaint = 0;
        for (const DiagnosticArgument &part : diagnostic.getArguments())
          if (part.getKind() ==
              DiagnosticArgument::DiagnosticArgumentKind::String)
            complaint = llvm::hash_combine(complaint, part.getAsString());
        for (Diagnostic &note : diagnostic.getNotes())
          if (Statement *at = Document::getStatement(note.getLocation()))
            failure->notes.push_back(
                {at->getHeadRange(), respellForeign(note.str())});
        // Some follow the order of uses, which depends on the edits so far.
        llvm::sort(failure->notes, [](const Note &a, const Note &b) {
          return std::tie(a.range, a.message) < std::tie(b.range, b.message);
        });
        return success();
      }) {}

bool tlsp::takesAnyTerminator(Operation *op) {
  return op->mightHaveTrait<OpTrait::NoTerminator>() || isModuleOrFunc(op);
}

LogicalResult Verifier::verifyHead(Statement &statement) {
  Operation *op = statement.op;
  if (statement.bodies.empty() && op->getNumRegions())
    return mlir::verify(op);
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (Dialect *dialect = attribute.getNameDialect())
      if (failed(dialect->verifyOperationAttribute(op, attribute)))
        return mlir::failure();
  OperationName name = op->getName();
  if (!name.isRegistered()) {
    Dialect *dialect = name.getDialect();
    if (!dialect || dialect->allowsUnknownOperations())
      return success();
    return op->emitError("unregistered operation '")
           << name << "' found in dialect ('" << dialect->getNamespace()
           << "') that does not allow unknown operations";
  }
  return statement.bodies.empty() ? verifyAlone(op) : name.verifyInvariants(op);
}

LogicalResult Verifier::verifySymbolUses(Statement &statement) {
  Operation *op = statement.op, *parent = op->getParentOp();
  auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  if (name && parent->hasTrait<OpTrait::SymbolTable>() &&
      parent->getNumRegions() == 1) {
    Operation *first = state.symbolTables->getSymbolTable(parent).lookup(name);
    if (first && first != op) {
      InFlightDiagnostic error = op->emitError("redefinition of symbol named '")
                                 << name.getValue() << "'";
      error.attachNote(first->getLoc())
          << "see existing symbol definition here";
      return error;
    }
  }
  auto verifyUses = [&](SymbolUserOpInterface user) -> WalkResult {
    return user.verifySymbolUses(*state.symbolTables);
  };
  if (!SymbolTable::getNearestSymbolTable(parent))
    return success();
  // A region without a body is part of the statement.
  if (statement.bodies.empty())
    return mlir::failure(op->walk(verifyUses).wasInterrupted());
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  return mlir::failure(user && verifyUses(user).wasInterrupted());
}

LogicalResult Verifier::verifyBlocks(Body &body) {
  Region &region = *body.region;
  Operation *op = body.owner->op;
  bool isSingle = region.hasOneBlock();
  if (!isSingle && op->isRegistered() && !mayHaveSSADominance(region))
    return op->emitOpError("expects graph region #")
           << region.getRegionNumber() << " to have 0 or 1 blocks";
  for (BlockOperand &branch : region.front().getUses())
    if (Statement *from = Document::getStatement(branch.getOwner());
        !from->unverified)
      return op->emitError("entry block of region may not have predecessors");

  for (Block &block : region) {
    for (BlockOperand &branch : block.getUses())
      if (Operation *from = branch.getOwner();
          from->getNextNode() && !isStandIn(from))
        return from->emitError("operation with block successors must terminate "
                               "its parent block");
    if (isSingle && op->mightHaveTrait<OpTrait::NoTerminator>())
      continue;
    if (block.empty())
      return op->emitError("empty block: expect at least a terminator");
    Operation &last = block.back();
    if (!last.mightHaveTrait<OpTrait::IsTerminator>() && !isStandIn(&last))
      return last.emitError("block with no terminator");
  }
  Operation *implicit = getImplicitTerminator(body);
  return implicit ? mlir::verify(implicit) : success();
}

LogicalResult Verifier::verifyRegions(Statement &statement) {
  for (auto &body : statement.bodies)
    if (failed(verifyBlocks(*body)))
      return mlir::failure();
  Operation *op = statement.op;
  // The region checks of a module and a function walk all inside them, for
  // isolation and for symbols. The linker and the ops inside do that instead.
  if (isModuleOrFunc(op) || !op->isRegistered())
    return success();
  return op->getName().verifyRegionInvariants(op);
}

bool Verifier::attempt(Statement &statement, Check check) {
  failure.reset();
  // A verifier may die of what the op's producers hold.
  uint64_t key = statement.prototype->key + statement.variant;
  for (Value operand : statement.op->getOperands())
    if (Statement *definer =
            isa<OpResult>(operand) ? getDefiner(operand) : nullptr)
      key =
          key * 31 +
          (definer->prototype ? definer->prototype->key + definer->variant : 0);
  if (!statement.bodies.empty())
    key = key * 31 + statement.range.size();

  Watch &watch = state.workspace.watch;
  for (const CrashRecord &crash : watch.findCrashes(Phase::Verify, key)) {
    failure = {Problem::Kind::Invalid,
               {},
               "MLIR's verifier " + crash.cause + " on this op"};
    return false;
  }
  Watch::Task task(watch, Phase::Verify, key,
                   state.workspace.statementMs + statement.range.size() / 1000);
  return succeeded((this->*check)(statement));
}

void Verifier::doubt(Statement &statement, Doubt doubt) {
  if (statement.doubt != doubt && statement.doubt != Doubt::UnknownOp)
    state.unchecked.setDoubt(statement, doubt);
}

void Verifier::reject(Statement &statement, Check check) {
  statement.unverified = true;
  if (!failure)
    return doubt(statement, Doubt::Neighbour);
  Problem problem = std::move(*failure);
  uint64_t first = complaint;
  Statement &culprit = problem.statement ? *problem.statement : statement;
  auto retry = [&]() -> std::optional<uint64_t> {
    if (attempt(statement, check))
      return std::nullopt;
    return failure ? complaint : 0;
  };

  FoundDoubt found = doubtSurroundings(
      state, statement, check == &Verifier::verifySymbolUses, retry);
  if (!found && &culprit != &statement)
    found = {doubtSurroundings(state, culprit, false, retry).doubt, true};
  SmallVector<Operation *> symbols;
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Use)
      if (NameRef target = findSymbol(state, {&statement, &name}))
        symbols.push_back(target.statement->op);
  if (!found && mayFailForUnknownValue(statement.op, symbols, first, retry))
    found = {Doubt::UnknownValue};
  if (found) {
    doubt(statement, found.doubt);
    if (found.isFleeting)
      state.verifyProblems[&statement].statement = &statement;
    return;
  }
  problem.statement = &culprit;
  problem.range = culprit.getHeadRange();
  problem.message = respellForeign(problem.message);
  problem.isOurWording = culprit.op && hlo::isBuiltIn(culprit.op->getDialect());
  // MLIR's own words stay as they are, for an `expected-error` to match.
  if (problem.isOurWording)
    problem.message =
        nameOperands(problem.message, culprit, state.getText(culprit));
  state.verifyProblems[&statement] = std::move(problem);
}

/// An op's verifier takes the terminators of its regions on trust.
bool Verifier::endsSoundly(Statement &statement, bool beforeChildren) {
  if (statement.bodies.empty() || takesAnyTerminator(statement.op))
    return true;
  for (auto &body : statement.bodies)
    for (Block &block : *body->region)
      if (Statement *last =
              block.empty() ? nullptr : Document::getStatement(&block.back()))
        if (!last->prototype || state.linkProblems.contains(last) ||
            (!beforeChildren && last->unverified))
          return false;
  return true;
}

void Verifier::checkHead(Statement &statement) {
  auto link = state.linkProblems.find(&statement);
  bool isLinked = link == state.linkProblems.end();
  statement.unverified = !isLinked;
  statement.headVerified = statement.kind == Statement::Kind::Section ||
                           (statement.block && statement.prototype);
  if (!statement.prototype)
    return;
  bool isWrong =
      !isLinked && (link->second.problem || !link->second.undefined.empty());
  doubt(statement, isLinked || isWrong ? Doubt::None : link->second.doubt);
  if (!statement.op || !isLinked)
    return;
  if (!endsSoundly(statement, /*beforeChildren=*/true) ||
      isScriptWithStandIn(statement) ||
      (statement.op->getNumResults() && mayHideTerminator(statement)) ||
      (!statement.getParent()->headVerified &&
       statement.op->hasTrait<OpTrait::IsTerminator>())) {
    statement.unverified = true;
    return doubt(statement, Doubt::Neighbour);
  }
  if (!isKnownValid && !attempt(statement, &Verifier::verifyHead))
    return reject(statement, &Verifier::verifyHead);
  statement.headVerified = true;
  if (state.symbolic.contains(&statement) &&
      !attempt(statement, &Verifier::verifySymbolUses))
    reject(statement, &Verifier::verifySymbolUses);
}

void Verifier::checkRegions(Statement &statement) {
  if (statement.bodies.empty() || !statement.prototype || statement.unverified)
    return;
  if (!endsSoundly(statement, /*beforeChildren=*/false)) {
    statement.unverified = true;
    doubt(statement, Doubt::Neighbour);
  } else if (!isKnownValid && !attempt(statement, &Verifier::verifyRegions)) {
    reject(statement, &Verifier::verifyRegions);
  }
}

void Verifier::checkTree(Statement &statement) {
  bool wasUnverified = statement.unverified;
  state.verifyProblems.erase(&statement);
  auto check = [&](bool isKnown) {
    llvm::SaveAndRestore known(isKnownValid, isKnownValid || isKnown);
    checkHead(statement);
    bool isValid = true;
    for (auto &body : statement.bodies)
      for (auto &inner : body->statements) {
        checkTree(*inner);
        isValid &= !inner->unverified;
      }
    checkRegions(statement);
    return isValid && !statement.unverified;
  };
  if (statement.op && statement.op->getNumRegions())
    state.workspace.forms.verifyOnce(statement.op, check);
  else
    check(false);
  if (statement.unverified != wasUnverified)
    state.touch(&statement);
}

bool Verifier::passes(Statement &statement) {
  return !isScriptWithStandIn(statement) &&
         attempt(statement, &Verifier::verifyHead) &&
         (statement.bodies.empty() ||
          attempt(statement, &Verifier::verifyRegions)) &&
         (!state.symbolic.contains(&statement) ||
          attempt(statement, &Verifier::verifySymbolUses));
}

/// Whether an op's verdict can reach its users' verdicts: the affine ops ask
/// how an index was computed, all the way up.
static bool passesOn(Statement &statement) {
  return statement.op && llvm::any_of(statement.op->getResultTypes(),
                                      [](Type type) { return type.isIndex(); });
}

void Verifier::addDependents(Pending &pending) {
  StatementSet &recheck = pending.recheck;
  for (auto &[statement, problem] : state.verifyProblems)
    recheck.insert(statement);
  if (!pending.changedSymbols.empty())
    for (Statement *statement : state.symbolic) {
      bool namesOne = false, namesChanged = false;
      for (const Name &name : statement->names) {
        namesOne |= name.kind == Name::Kind::Symbol;
        namesChanged |= pending.changedSymbols.contains(name.id);
      }
      if ((namesChanged || !namesOne) && statement->revision != state.revision)
        recheck.insert(statement);
    }

  StatementSet reached = pending.relink;
  SmallVector<Statement *> worklist(reached.begin(), reached.end());
  while (!worklist.empty()) {
    Statement *statement = worklist.pop_back_val();
    if (passesOn(*statement))
      for (Operation *op : statement->op->getUsers())
        if (Statement *user = Document::getStatement(op->getLoc());
            reached.insert(user).second)
          worklist.push_back(user);
  }
  recheck.insert(reached.begin(), reached.end());
  for (Statement *statement : llvm::to_vector(recheck))
    for (Statement *outer = statement->getParent();
         outer && recheck.insert(outer).second;)
      outer = outer->getParent();
}

void Verifier::run(Pending &pending) {
  addDependents(pending);
  state.verifyProblems.clear();

  struct Item {
    Offset begin;
    Statement *statement;
    bool isTree, wasUnverified;
  };
  std::vector<Item> items;
  for (Statement *root : pending.fresh) {
    items.push_back({root->getBegin(), root, true, false});
    pending.recheck.erase(root);
  }
  for (Statement *statement : pending.recheck)
    items.push_back(
        {statement->getBegin(), statement, false, statement->unverified});
  // A section starts where its first statement may.
  llvm::sort(items, [](const Item &a, const Item &b) {
    return std::pair(a.begin, a.statement->parent != nullptr) <
           std::pair(b.begin, b.statement->parent != nullptr);
  });

  SmallVector<Item *> open;
  auto close = [&] {
    Item &item = *open.pop_back_val();
    checkRegions(*item.statement);
    if (item.statement->unverified != item.wasUnverified)
      state.touch(item.statement);
  };
  Offset checkedUpTo = 0;
  for (Item &item : items) {
    Statement &statement = *item.statement;
    if (item.begin < checkedUpTo)
      continue;
    while (!open.empty() &&
           open.back()->begin + open.back()->statement->range.size() <=
               item.begin)
      close();
    item.isTree |= statement.revision == state.revision &&
                   statement.range.size() <= wholeCheckLimit;
    if (!item.isTree) {
      bool wasVerified = statement.headVerified;
      checkHead(statement);
      // The ops inside are judged by whether this one holds.
      item.isTree =
          statement.headVerified != wasVerified && !statement.bodies.empty();
    }
    if (!item.isTree) {
      open.push_back(&item);
      continue;
    }
    checkTree(statement);
    checkedUpTo = item.begin + statement.range.size();
  }
  while (!open.empty())
    close();
}
