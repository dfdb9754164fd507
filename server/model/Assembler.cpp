#include "server/model/Assembler.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/IR/BuiltinOps.h"
#include "server/model/Instantiate.h"
#include "server/model/StatementLoc.h"
#include "server/model/link/Linker.h"
#include "server/model/link/Symbols.h"
#include "server/model/parse/StatementReader.h"
#include "server/model/scan/OwnTokens.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

std::unique_ptr<Statement>
Assembler::buildSection(const SectionExtent &extent) {
  auto section = std::make_unique<Statement>();
  section->kind = Kind::Section;
  section->range = {extent.marker.begin, extent.end};
  section->revision = state.revision;
  ModuleOp module = ModuleOp::create(locate(*section, state.workspace.context));
  section->op = module;

  Body &body = *section->bodies.emplace_back(std::make_unique<Body>());
  body.owner = section.get();
  body.range = {extent.marker.size(), section->range.size()};
  body.defaultDialect = "builtin";
  body.region = &module.getBodyRegion();

  Scanner::Result scanned =
      state.makeScanner(state.text)
          .scanSection(body, body.getRange(), extent.isDump);
  SectionState &sectionState = state.sectionStates[section.get()];
  sectionState.isDump = extent.isDump;
  sectionState.balanced = scanned.balanced;
  sectionState.isTidy = scanned.balanced && !scanned.untidy;
  body.statements = std::move(scanned.statements);
  buildAll(body, body.statements, extent.marker.end,
           {module.getBody(), module.getBody()->end()});
  bindBranches(body);
  pending.fresh.push_back(section.get());
  return section;
}

void Assembler::destroySection(Statement &section) {
  section.walk([&](Statement &statement) { forget(statement); });
  state.sectionStates.erase(&section);
  section.op->erase();
}

bool Assembler::cutInTwo(Body &body, Statements &statements, size_t index,
                         Offset origin, Offset cut) {
  Statement &head = *statements[index];
  Range whole = head.range.shifted(origin);
  Scanner::Result scanned =
      state.makeScanner(state.text)
          .scan(body, origin, {whole.begin + cut, whole.end});
  // Braces that only indentation could match must stay with their statement.
  if (!scanned.balanced || scanned.closed)
    return false;
  Statements &rest = scanned.statements;
  for (auto &piece : rest)
    piece->splitOff = true;

  Offset size = 0;
  for (const OwnToken &token : getOwnTokens(head, whole.in(state.text)))
    if (token.begin < cut)
      size = token.end();
  head.range.end = head.range.begin + size;
  head.state = Statement::State::Parsed;
  if (head.opName.begin >= cut)
    head.opName = {};
  llvm::erase_if(head.names, [&](Name &name) { return name.range.end > cut; });
  llvm::erase_if(head.bodies,
                 [&](auto &inner) { return inner->range.end > cut; });
  statements.insert(statements.begin() + index + 1,
                    std::make_move_iterator(rest.begin()),
                    std::make_move_iterator(rest.end()));
  return true;
}

void Assembler::buildAll(Body &body, Statements &statements, Offset origin,
                         InsertionPoint point) {
  for (size_t index = 0; index < statements.size();) {
    Statement &statement = *statements[index];
    Range range = statement.range.shifted(origin);
    statement.parent = &body;
    StatementReader reader(state, statement, range.in(state.text), statement);
    std::optional<Problem> problem = reader.read();
    if (reader.getCut() &&
        cutInTwo(body, statements, index, origin, reader.getCut()))
      continue;
    if (problem)
      state.parseProblems[&statement] = std::move(*problem);
    state.unchecked.setDoubt(statement, reader.getDoubt());
    if (statement.prototype && !statement.prototype->identities.empty())
      state.identifying.insert(&statement);
    statement.revision = state.revision;
    dropSymbolMentions(state, statement);

    if (statement.kind == Kind::Label) {
      buildLabel(statement, index == 0, point);
    } else if (statement.kind == Kind::Alias) {
      noteAlias(statement);
    } else if (statement.kind == Kind::Op || !statement.bodies.empty()) {
      buildOp(statement, reader.getVariation(), range.begin, point);
    }
    ++index;
  }
}

void Assembler::buildOp(Statement &statement, Variation *variation,
                        Offset begin, InsertionPoint point) {
  StringRef text = state.text.substr(begin, statement.range.size());
  noteSymbols(statement);
  instantiateOp(statement, variation, text, *point.block, point.before);

  if (statement.state == Statement::State::Foreign) {
    StringRef name = statement.opName.in(text);
    // `return` in `util.func` is of that op's dialect.
    for (Statement *outer = statement.getParent(); !name.contains('.') && outer;
         outer = outer->getParent())
      name = outer->getOpNameRange().in(state.text);
    StringRef dialect = name.split('.').first.ltrim('"');
    if (name.contains('.') && (statement.opName.in(text).contains('.') ||
                               !state.getOpNames().isDialect(dialect)))
      state.unchecked.setDoubt(statement, Doubt::UnknownOp, dialect);
    else
      state.unchecked.setDoubt(statement, Doubt::Neighbour);
  } else if (!statement.op->getDialect() ||
             (!statement.op->isRegistered() &&
              hlo::isBuiltIn(statement.op->getDialect()))) {
    state.unchecked.setDoubt(statement, Doubt::UnknownOp,
                             statement.op->getName().getDialectNamespace());
  }

  for (auto &body : statement.bodies) {
    Block &entry = body->region->front();
    buildAll(*body, body->statements, begin + body->range.begin,
             {&entry, entry.end()});
    updateImplicitTerminator(*body);
    bindBranches(*body);
  }
}

void Assembler::buildLabel(Statement &statement, bool isFirst,
                           InsertionPoint &point) {
  Body &body = *statement.parent;
  if (isFirst && !body.arguments.empty()) {
    isFirst = false;
    statement.state = Statement::State::Broken;
    state.parseProblems[&statement] = {
        Problem::Kind::Syntax, statement.names[0].range,
        "invalid block name in region with named arguments"};
  }
  statement.block = isFirst ? point.block : &body.region->emplaceBlock();
  point = {statement.block, statement.block->end()};
  instantiateLabel(statement, state.workspace.context);
}

void Assembler::noteSymbols(Statement &statement) {
  markSymbolDefinition(state, statement);
  std::optional<uint64_t> defined = getDefinedSymbol(statement);
  if (defined) {
    pending.changedSymbols.insert(*defined);
    dropSymbolCaches(state);
  }
  auto stopAtUser = [](SymbolUserOpInterface) {
    return WalkResult::interrupt();
  };
  if (defined || (statement.prototype &&
                  statement.prototype->op->walk(stopAtUser).wasInterrupted()))
    state.symbolic.insert(&statement);
}

/// Verifiers look at an op's producers and users, so those are checked again.
void Assembler::noteNeighbours(Statement &removed) {
  for (Operation *user : removed.op->getUsers())
    pending.relink.insert(Document::getStatement(user->getLoc()));
  removed.op->walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (Statement *producer = operand ? getDefiner(operand) : nullptr) {
        pending.recheck.insert(producer);
        if (!producer->prototype)
          pending.retype.insert(producer);
      }
  });
}

void Assembler::forget(Statement &statement) {
  state.parseProblems.erase(&statement);
  state.linkProblems.erase(&statement);
  state.verifyProblems.erase(&statement);
  state.unchecked.setDoubt(statement, Doubt::None);
  state.identifying.erase(&statement);
  state.stale.erase(&statement);
  dropSymbolMentions(state, statement);
  pending.relink.erase(&statement);
  pending.recheck.erase(&statement);
  pending.retype.erase(&statement);
  if (state.symbolic.erase(&statement))
    if (std::optional<uint64_t> defined = getDefinedSymbol(statement))
      pending.changedSymbols.insert(*defined);
  if (!statement.bodies.empty() && !state.symbolNames.empty())
    for (auto &body : statement.bodies)
      state.symbolNames.erase(body.get());
  if (statement.op && (getDefinedSymbol(statement) ||
                       statement.op->hasTrait<OpTrait::SymbolTable>()))
    dropSymbolCaches(state);
}

void Assembler::forgetAlias(Statement &alias) {
  Body &body = *alias.parent;
  auto &aliases = state.sectionStates[body.owner].aliases;
  uint64_t id = alias.names[0].id;
  if (aliases.lookup(id) != &alias)
    return;
  aliases.erase(id);
  // Any other definition of it has been an error so far.
  for (Statement *other : llvm::make_first_range(state.linkProblems))
    if (other->kind == Kind::Alias && other->parent == &body &&
        other->names[0].id == id)
      noteAlias(*other);
}

void Assembler::noteAlias(Statement &alias) {
  Statement *&first =
      state.sectionStates[alias.getParent()].aliases[alias.names[0].id];
  if (first && alias.range.begin < first->range.begin)
    pending.relink.insert(std::exchange(first, nullptr));
  if (!first)
    first = &alias;
}

void Assembler::replace(Body &body, size_t first, size_t last,
                        Statements fresh) {
  Statements &all = body.statements;
  auto removed = llvm::make_range(all.begin() + first, all.begin() + last);
  llvm::SmallDenseSet<uint64_t> oldNames;
  for (auto &statement : removed) {
    if (statement->op)
      noteNeighbours(*statement);
    forEachDeclaration(*statement,
                       [&](Name &name) { oldNames.insert(name.id); });
    undeclare(*statement);
  }
  for (auto &statement : removed) {
    statement->walk([&](Statement &inner) { forget(inner); });
    if (statement->op) {
      statement->op->dropAllUses();
      statement->op->dropAllReferences();
    }
  }
  for (auto &statement : removed)
    if (statement->op)
      statement->op->erase();

  for (auto &statement : removed)
    if (statement->kind == Kind::Alias)
      forgetAlias(*statement);

  InsertionPoint point{&body.region->front(), body.region->front().begin()};
  for (size_t index = first; index-- > 0;) {
    Statement &previous = *all[index];
    if (previous.block)
      point = {previous.block, previous.block->begin()};
    if (previous.op) {
      point = {previous.op->getBlock(), std::next(previous.op->getIterator())};
      pending.recheck.insert(&previous);
    }
    if (previous.block || previous.op)
      break;
  }
  buildAll(body, fresh, body.getRange().begin, point);
  updateImplicitTerminator(body);

  llvm::SmallDenseSet<uint64_t> newNames;
  bool hasBranches = false;
  for (auto &statement : fresh) {
    hasBranches |= statement->op && statement->op->hasSuccessors();
    pending.fresh.push_back(statement.get());
    forEachDeclaration(*statement, [&](Name &name) {
      if (!oldNames.contains(name.id))
        newNames.insert(name.id);
    });
    declare(*statement);
  }
  if (fresh.size() == last - first) {
    std::move(fresh.begin(), fresh.end(), removed.begin());
  } else {
    all.insert(all.erase(removed.begin(), removed.end()),
               std::make_move_iterator(fresh.begin()),
               std::make_move_iterator(fresh.end()));
  }
  // Only a section is given branches without being built anew.
  if (hasBranches)
    bindBranches(body);
  pending.recheck.insert(body.owner);
  state.touch(body.owner);

  // A new name may capture a use, or clash with a name further in.
  if (!newNames.empty())
    body.owner->walk([&](Statement &statement) {
      for (const Name &name : statement.names)
        if (newNames.contains(name.id))
          pending.relink.insert(&statement);
    });
}
