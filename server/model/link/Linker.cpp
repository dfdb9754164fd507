#include "server/model/link/Linker.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/RegionKindInterface.h"
#include "server/model/link/StandInTypes.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

bool tlsp::dominates(const Resolution &resolution, DominanceInfo &dominance) {
  Statement &anchor = *resolution.anchor;
  Region &region = *anchor.parent->region;
  Block *defined = Value(resolution.binding.value).getParentBlock();
  Block *used = anchor.op->getBlock();
  if (defined == used && resolution.comesFirst())
    return true;
  if (region.hasOneBlock())
    return mayBeGraphRegion(region);
  if (defined != used)
    return dominance.dominates(defined, used);
  return !resolution.isNested && !dominance.isReachableFromEntry(used);
}

static SmallVector<Name *> getSuccessorNames(Statement &statement) {
  SmallVector<Name *> names;
  if (statement.prototype)
    for (unsigned index : statement.prototype->successors)
      names.push_back(&statement.names[index]);
  else
    for (Name &name : statement.names)
      if (name.kind == Name::Kind::Block && name.role == Name::Role::Use)
        names.push_back(&name);
  return names;
}

void Linker::run() {
  for (auto &[statement, problem] : state.linkProblems)
    pending.relink.insert(statement);
  state.linkProblems.clear();

  std::vector<std::pair<Offset, Statement *>> order;
  for (Statement *statement : pending.relink) {
    declare(*statement);
    order.emplace_back(statement->getBegin(), statement);
    pending.recheck.insert(statement);
  }
  llvm::sort(order);
  StatementSet roots(pending.fresh.begin(), pending.fresh.end());
  auto isFresh = [&](Statement &statement) {
    for (Statement *outer = &statement; outer; outer = outer->getParent())
      if (roots.contains(outer))
        return true;
    return false;
  };
  for (auto [begin, statement] : order)
    if (!isFresh(*statement))
      link(*statement);
  for (Statement *root : pending.fresh)
    root->walk([&](Statement &statement) { link(statement); });

  for (Statement *statement : pending.retype)
    retype(state, pending, *statement, [&](OpOperand &use) {
      Statement &user = *Document::getStatement(use.getOwner()->getLoc());
      uint64_t id = Document::getDefinition(use.get()).name->id;
      Name &name = *llvm::find_if(user.names, [&](const Name &candidate) {
        return candidate.id == id && candidate.role == Name::Role::Use;
      });
      reportMismatch(user, name, getDemandedType(use), use.get());
      pending.recheck.insert(&user);
    });
}

void Linker::report(Statement &statement, Name &name, const Twine &message,
                    NameRef other, StringRef note, Problem::Kind kind) {
  Problem problem{kind, NameRef{&statement, &name}.getRange(), message.str()};
  if (other)
    problem.notes.push_back({other.getRange(), note.str()});
  // Whatever order the faults are found in, the first in the text is told.
  std::optional<Problem> &first = state.linkProblems[&statement].problem;
  if (!first || problem.range.begin < first->range.begin)
    first = std::move(problem);
}

void Linker::doubt(Statement &statement, Doubt doubt) {
  Doubt &known = state.linkProblems[&statement].doubt;
  known = std::max(known, doubt);
}

void Linker::link(Statement &statement) {
  if (statement.kind == Kind::Section)
    return;
  if (statement.kind == Kind::Alias) {
    Name &name = statement.names[0];
    Statement *first = state.findAlias(statement, name.id);
    StringRef spelling = getSpelling(statement, name);
    if (first != &statement)
      report(statement, name,
             Twine("redefinition of ") +
                 (spelling[0] == '!' ? "type" : "attribute") + " alias id '" +
                 spelling.drop_front() + "'",
             {first, &first->names[0]}, "previously defined here");
    return;
  }
  if (statement.op && statement.prototype)
    bindParsed(statement);
  else if (statement.op)
    bindStandIn(statement);
  if (statement.prototype)
    checkLocations(statement);
  else if (statement.op || statement.block)
    pending.retype.insert(&statement);
  checkDeclarations(statement);
}

void tlsp::bindBranches(Body &body) {
  for (auto &statement : body.statements) {
    if (!statement->op || !statement->op->hasSuccessors())
      continue;
    for (auto [number, name] : llvm::enumerate(getSuccessorNames(*statement))) {
      NameRef label = findIn(body, name->id).definition;
      // A loop keeps the graph of blocks whole.
      statement->op->setSuccessor(
          label ? label.statement->block : statement->op->getBlock(), number);
    }
  }
}

void Linker::checkDeclarations(Statement &statement) {
  forEachDeclaration(statement, [&](Name &name) {
    checkUnique(statement, name, *statement.parent);
  });
  if (!statement.prototype || !statement.op)
    return;
  for (auto &body : statement.bodies)
    for (Binding &argument : body->arguments)
      checkUnique(statement, *argument.definition.name, *body);
  // A region without a body has no names but these.
  Body empty{&statement};
  for (const Prototype::Argument &argument : statement.prototype->arguments)
    if (llvm::none_of(statement.prototype->holes, [&](const auto &hole) {
          return hole.region == argument.region;
        })) {
      Name &name = statement.names[argument.name];
      empty.arguments.assign({{{&statement, &name}, name.value}});
      checkUnique(statement, name, empty);
    }
}

void Linker::checkUnique(Statement &statement, Name &name, Body &body) {
  NameRef other = findIn(body, name.id).definition;
  if (other.name == &name) {
    // Some isolated ops hide the names outside them, and so may any op that we
    // cannot parse.
    Statement *anchor = body.owner;
    other =
        anchor->prototype ? NameRef() : findArgument(body, name.id).definition;
    while (!other && name.kind == Name::Kind::Value && anchor->prototype &&
           (!isIsolated(*anchor) || isModuleOrFunc(anchor->op))) {
      Resolution outer{findIn(*anchor->parent, name.id), anchor};
      if (outer && outer.comesFirst())
        other = outer.binding.definition;
      anchor = anchor->getParent();
    }
  }
  if (!other)
    return;
  StringRef spelling = getSpelling(statement, name);
  // That it is an argument of a stand-in is only a guess.
  if (other.name->role != Name::Role::Result && other.statement->op &&
      !other.statement->prototype &&
      !isFunctionArgument(state, *other.statement, *other.name))
    return;
  if (name.kind == Name::Kind::Block)
    report(statement, name, "redefinition of block '" + spelling + "'", other,
           "previously defined here");
  else if (name.role == Name::Role::Argument && statement.op)
    report(statement, name,
           "region entry argument '" + spelling + "' is already in use", other,
           "previously referenced here");
  else
    report(statement, name, "redefinition of SSA value '" + spelling + "'",
           other, "previously defined here");
}

/// Whether it is `loc(unknown)`, `loc("name")` or `loc("file":1:2)`, which are
/// too many and too plain to ask the parser about.
static bool isPlainLocation(StringRef text) {
  if (text == "loc(unknown)")
    return true;
  if (!text.consume_front("loc(\"") || text.contains('\\'))
    return false;
  text = text.split('"').second;
  unsigned number = 0;
  for (int i = 0; i < 2 && text.consume_front(":"); ++i)
    if (text.consumeInteger(10, number))
      return false;
  return text == ")";
}

void Linker::checkLocations(Statement &statement) {
  for (Name &name : statement.names) {
    if (name.kind != Name::Kind::Location)
      continue;
    StringRef spelling = getSpelling(statement, name);
    if (isPlainLocation(spelling))
      continue;
    Name *alias = &name + 1;
    if (alias != statement.names.end() && alias->kind == Name::Kind::Alias &&
        alias->range.size() + strlen("loc()") == name.range.size()) {
      Statement *definer = state.findAlias(statement, alias->id);
      if (!definer)
        report(statement, *alias, "operation location alias was never defined");
      else if (definer->prototype &&
               !isa<LocationAttr>(definer->prototype->value))
        report(statement, *alias,
               "expected location, but found '" +
                   spell(definer->prototype->value) + "'");
      continue;
    }
    auto findAlias = [&](const Name &used) -> const Statement * {
      return state.findAlias(statement, used.id);
    };
    std::string error =
        state.workspace.parser
            ->parseValue({statement, state.getText(statement), findAlias},
                         name.range)
            .error;
    if (!error.empty())
      report(statement, name, error);
  }
}

/// A value's users decide its type if it is a stand-in's, and verifiers may
/// look at the users of any.
void Linker::noteUse(Value value) {
  Statement *definer = value ? getDefiner(value) : nullptr;
  if (!definer)
    return;
  if (definer->revision != state.revision)
    pending.recheck.insert(definer);
  if (!definer->prototype)
    pending.retype.insert(definer);
}

void Linker::reportMismatch(Statement &user, Name &name, Type demanded,
                            Value value, Type given) {
  given = given ? given : value.getType();
  if (differOnlyInForeign(demanded, given))
    return doubt(user, Doubt::UnknownValue);
  NameRef definition = Document::getDefinition(value);
  report(user, name,
         "use of value '" + getSpelling(user, name).split('#').first +
             "' expects different type than prior uses: '" + spell(demanded) +
             "' vs '" + spell(given) + "'",
         definition, "prior use here");
}

/// Whether a header or label around the statement is only half there.
static bool mayLackArguments(Statement &statement) {
  for (Body *body = statement.parent; body; body = body->owner->parent) {
    Statement &first = *body->statements.front();
    if ((body->owner->state == Statement::State::Broken &&
         body->owner->doubt != Doubt::UnknownValue &&
         body->owner->bodies.back()->closed) ||
        (first.kind == Kind::Label && !first.prototype))
      return true;
  }
  return false;
}

void Linker::reportUndefined(Statement &statement, Name &name) {
  if (mayLackArguments(statement))
    return doubt(statement);
  auto &undefined = state.linkProblems[&statement].undefined;
  Range range = NameRef{&statement, &name}.getRange();
  auto *place = llvm::lower_bound(undefined, range);
  if (place == undefined.end() || *place != range)
    undefined.insert(place, range);
}

void Linker::checkReach(Statement &statement, Name &name,
                        const Resolution &resolution) {
  NameRef definition = resolution.binding.definition;
  if (!resolution)
    return reportUndefined(statement, name);
  if (!resolution.getValue(name.number)) {
    // A stand-in's header has the name, but it may mean a group outside.
    if (definition.name->role == Name::Role::Use)
      return doubt(statement);
    return report(statement, name, "reference to invalid result number",
                  definition, "defined here");
  }
  if (Statement *barrier = resolution.barrier) {
    report(statement, name,
           "'" +
               OpNames::getFullName(statement.getOpNameRange().in(state.text),
                                    statement.parent->defaultDialect) +
               "' op using value defined outside the region",
           {}, {}, Problem::Kind::Invalid);
    if (auto &notes = state.linkProblems[&statement].problem->notes;
        notes.empty())
      notes.push_back({barrier->getOpNameRange(),
                       "required by region isolation constraints"});
    return;
  }
  if (dominates(resolution, dominance))
    return;
  // The regions of an op that we cannot parse may be graphs.
  if (!resolution.anchor->getParent()->prototype)
    return doubt(statement);
  std::string operand = getSpelling(statement, name).str();
  if (statement.prototype) {
    auto operands = statement.prototype->op->getOperands();
    auto found = llvm::find_if(operands, [&](Value input) {
      unsigned index = cast<BlockArgument>(input).getArgNumber();
      return &statement.names[statement.prototype->inputs[index]] == &name;
    });
    operand = "#" + std::to_string(std::distance(operands.begin(), found));
  }
  report(statement, name, "operand " + operand + " does not dominate this use",
         definition, "operand defined here", Problem::Kind::Invalid);
}

Value Linker::bindInput(Statement &statement, Name &name) {
  Resolution resolution = resolve(statement, name.id);
  Value value = resolution.getValue(name.number);
  if (value && resolution.binding.definition.statement->prototype &&
      value.getType() != name.demanded)
    reportMismatch(statement, name, name.demanded, value);
  checkSpelledUse(statement, name, name.demanded, value);
  checkReach(statement, name, resolution);
  return value;
}

void Linker::bindParsed(Statement &statement) {
  const Prototype &prototype = *statement.prototype;
  Block &storage = const_cast<Block &>(prototype.storage);
  SmallVector<Value, 8> inputs;
  for (unsigned input : prototype.inputs) {
    Name &name = statement.names[input];
    Value value = bindInput(statement, name);
    inputs.push_back(
        value ? value : state.workspace.parser->getPlaceholder(name.demanded));
    noteUse(value);
  }

  auto bind = [&](Operation *from, Operation *to) {
    for (auto [model, operand] :
         llvm::zip(from->getOperands(), to->getOpOperands())) {
      auto placeholder = dyn_cast<BlockArgument>(model);
      if (!placeholder || placeholder.getOwner() != &storage)
        continue;
      if (operand.get() != model)
        noteUse(operand.get());
      operand.set(inputs[placeholder.getArgNumber()]);
    }
  };
  bind(prototype.op, statement.op);
  if (prototype.captures) {
    for (auto [from, to] :
         llvm::zip(prototype.op->getRegions(), statement.op->getRegions())) {
      SmallVector<Operation *> models;
      from.walk([&](Operation *op) { models.push_back(op); });
      size_t next = 0;
      if (!models.empty())
        to.walk([&](Operation *op) { bind(models[next++], op); });
    }
  }
  for (unsigned name : prototype.successors)
    checkSuccessor(statement, statement.names[name]);
}

void Linker::checkSuccessor(Statement &statement, Name &name) {
  NameRef label = findIn(*statement.parent, name.id).definition;
  if (!label)
    report(statement, name, "reference to an undefined block");
  else if (label.statement->state == Statement::State::Broken)
    doubt(statement);
}
