#include "server/model/Document.h"
#include "dialect/ir/StandIn.h"
#include "server/model/StatementLoc.h"
#include "server/model/Update.h"
#include "server/model/parse/StatementReader.h"
#include "server/syntax/Sections.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

Workspace::Workspace(MLIRContext &context, Watch &watch)
    : context(context), watch(watch),
      parser(std::make_unique<StatementParser>(*this)) {
  loadStatementLoc(context);
}

Workspace::~Workspace() = default;

Document::Document(Workspace &workspace, StringRef text)
    : state(std::make_unique<State>(workspace, text)) {
  open(*state);
}

Document::Document(Workspace &workspace, StringRef text, const SplitRule &rule)
    : state(std::make_unique<State>(workspace, text)) {
  state->splitRule = rule;
  open(*state);
}

Document::~Document() {
  for (auto &section : state->sections)
    section->op->erase();
}

void Document::update(StringRef newText, Change change) {
  state->text = newText;
  tlsp::update(*state, change);
}

Workspace &Document::getWorkspace() const { return state->workspace; }

StringRef Document::getText() const { return state->text; }

ArrayRef<std::unique_ptr<Statement>> Document::getSections() const {
  return state->sections;
}

const Directives &Document::getDirectives() const { return state->directives; }

const SplitRule &Document::getSplitRule() const { return state->splitRule; }

StringRef Document::getDumpTitle(const Statement &section) const {
  return tlsp::getDumpTitle(
      state->getText(section).take_front(section.bodies[0]->range.begin));
}

static bool namesValues(const Statement &statement, bool countArguments) {
  return llvm::any_of(statement.names, [&](const Name &name) {
    return name.kind == Name::Kind::Value &&
           (name.role == Name::Role::Result ||
            (name.role == Name::Role::Use && statement.prototype) ||
            (name.role == Name::Role::Argument && countArguments));
  });
}

/// Whether it only holds functions and the like, as a module does.
static bool isContainer(const Statement &statement) {
  Operation *op = statement.op;
  if (statement.prototype)
    op = statement.prototype->op;
  if (namesValues(statement, /*countArguments=*/true) ||
      !(op->hasTrait<OpTrait::SymbolTable>() || isStandIn(op)))
    return false;
  for (auto &body : statement.bodies)
    for (auto &inner : body->statements)
      if (inner->block || namesValues(*inner, /*countArguments=*/false) ||
          (inner->prototype && !inner->bodies.empty() &&
           !inner->prototype->op
                ->mightHaveTrait<OpTrait::IsIsolatedFromAbove>()))
        return false;
  return true;
}

static void collectUnits(Statement &statement,
                         std::vector<Statement *> &units) {
  if (statement.bodies.empty())
    return;
  if (!isContainer(statement))
    return units.push_back(&statement);
  for (auto &body : statement.bodies)
    for (auto &inner : body->statements)
      collectUnits(*inner, units);
}

std::vector<Statement *> Document::getUnits() const {
  if (!state->units.empty())
    return state->units;
  for (auto &section : state->sections)
    collectUnits(*section, state->units);
  // What nests past the limit is refused as a whole.
  for (Statement *refused : llvm::make_first_range(state->parseProblems))
    if (refused->tooDeep)
      llvm::erase_if(state->units, [&](Statement *unit) {
        return unit->getRange().contains(refused->getRange());
      });
  return state->units;
}

std::string Document::getFullOpName(const Statement &statement) const {
  if (!statement.parent)
    return "builtin.module";
  return OpNames::getFullName(statement.getOpNameRange().in(state->text),
                              statement.parent->defaultDialect);
}

std::vector<Statement *> Document::getAliases(const Statement &section) const {
  std::vector<Statement *> aliases;
  llvm::append_range(
      aliases, llvm::make_second_range(state->sectionStates[&section].aliases));
  llvm::sort(aliases,
             [](Statement *a, Statement *b) { return a->range < b->range; });
  return aliases;
}

Document::Parsed Document::parseDetached(StringRef text, Body &body) const {
  Statements scanned = state->makeScanner(text)
                           .scan(body, 0, {0, Offset(text.size())})
                           .statements;
  if (scanned.size() != 1 || scanned[0]->kind != Kind::Op)
    return {nullptr, "it is not one operation"};
  Statement &statement = *scanned[0];
  std::optional<Problem> problem =
      StatementReader(*state, statement, statement.range.in(text), *body.owner)
          .read();
  std::string error;
  if (!statement.prototype)
    error = problem ? problem->message : "its dialect is unknown";
  return {std::move(scanned[0]), std::move(error)};
}
