#include "server/model/Document.h"
#include "dialect/ir/StandIn.h"
#include "server/model/Reader.h"
#include "server/model/StatementLoc.h"
#include "server/model/Update.h"
#include "server/text/Sections.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

/// MLIR quotes whole types and attributes, which may be of any size.
static constexpr size_t maxMessageSize = 2000;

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

StringRef Document::getDumpTitle(const Statement &section) const {
  return tlsp::getDumpTitle(
      state->getText(section).take_front(section.bodies[0]->range.begin));
}

std::vector<Problem> Document::getProblems() const {
  std::vector<Problem> problems;
  StatementSet told;
  auto add = [&](Problem problem, Statement *statement) {
    if (problem.message.empty() || !told.insert(statement).second)
      return;
    problem.statement = statement;
    if (problem.message.size() > maxMessageSize)
      problem.message.replace(maxMessageSize, std::string::npos, "...");
    problems.push_back(std::move(problem));
  };
  for (auto [statement, problem] : state->parseProblems) {
    problem.range = problem.range.shifted(statement->getBegin());
    add(std::move(problem), statement);
  }
  for (const auto &[statement, problem] : state->linkProblems)
    add(problem, statement);
  // Several verifiers may blame one statement.
  std::vector<Problem> invalid;
  for (const auto &[checked, problem] : state->verifyProblems)
    // An op that is unverified in its own right has had its say.
    if (problem.statement == checked ||
        (problem.statement->prototype && !problem.statement->unverified))
      invalid.push_back(problem);
  llvm::sort(invalid, [](auto &a, auto &b) { return a.message < b.message; });
  for (const Problem &problem : invalid)
    add(problem, problem.statement);

  llvm::sort(problems, [](const Problem &a, const Problem &b) {
    return std::tie(a.range, a.message) < std::tie(b.range, b.message);
  });
  return problems;
}

std::vector<Document::UnknownDialect> Document::getUnknownDialects() const {
  return state->unknownOps.list();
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
      Reader(*state, statement, statement.range.in(text), *body.owner).read();
  std::string error;
  if (!statement.prototype)
    error = problem ? problem->message : "its dialect is unknown";
  return {std::move(scanned[0]), std::move(error)};
}
