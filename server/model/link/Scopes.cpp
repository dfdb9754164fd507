#include "server/model/link/Scopes.h"
#include "mlir/IR/OpDefinition.h"
#include "server/model/Document.h"
#include "server/model/parse/Prototype.h"

using namespace mlir;
using namespace tlsp;

/// Up to this many statements and arguments, searching beats hashing.
static constexpr size_t searchLimit = 12;

void tlsp::declare(Statement &statement) {
  Body &body = *statement.parent;
  if (!body.index)
    return;
  forEachDeclaration(statement, [&](Name &name) {
    NameRef &first = (*body.index)[name.id].definition;
    if (!first || (first.statement != body.owner &&
                   statement.range.begin < first.statement->range.begin))
      first = {&statement, &name};
  });
}

void tlsp::undeclare(Statement &statement) {
  if (auto &index = statement.parent->index)
    forEachDeclaration(statement, [&](Name &name) {
      if (index->lookup(name.id).definition.name == &name)
        index->erase(name.id);
    });
}

static void buildIndex(Body &body) {
  body.index = std::make_unique<DenseMap<uint64_t, Binding>>(
      body.statements.size() + body.arguments.size());
  if (body.owner->prototype)
    for (const Binding &argument : body.arguments)
      body.index->try_emplace(argument.definition.name->id, argument);
  for (auto &statement : body.statements)
    declare(*statement);
}

Binding tlsp::findArgument(Body &body, uint64_t id) {
  if (body.arguments.size() > searchLimit) {
    if (!body.argumentIndex) {
      body.argumentIndex = std::make_unique<DenseMap<uint64_t, Binding>>();
      for (const Binding &argument : body.arguments)
        body.argumentIndex->try_emplace(argument.definition.name->id, argument);
    }
    return body.argumentIndex->lookup(id);
  }
  for (const Binding &argument : body.arguments)
    if (argument.definition.name->id == id)
      return argument;
  return {};
}

Binding tlsp::findIn(Body &body, uint64_t id) {
  if (!body.index &&
      body.statements.size() + body.arguments.size() > searchLimit)
    buildIndex(body);
  Binding found;
  if (body.index) {
    found = body.index->lookup(id);
  } else {
    if (body.owner->prototype)
      found = findArgument(body, id);
    for (auto &statement : body.statements)
      forEachDeclaration(*statement, [&](Name &name) {
        if (name.id == id && !found.definition)
          found.definition = {statement.get(), &name};
      });
  }
  // What the body itself defines is no argument of a stand-in.
  if (!found.definition && !body.owner->prototype)
    return findArgument(body, id);
  if (found.definition && !found.value)
    found.value = found.definition.name->value;
  return found;
}

bool tlsp::isIsolated(const Statement &statement) {
  return statement.prototype && statement.prototype->op &&
         statement.prototype->op->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

bool tlsp::isModuleOrFunc(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name == "builtin.module" || name == "func.func";
}

Resolution tlsp::resolve(Statement &user, uint64_t id) {
  Resolution resolution;
  for (Statement *anchor = &user; anchor->parent;
       anchor = anchor->getParent()) {
    resolution.binding = findIn(*anchor->parent, id);
    if (resolution) {
      resolution.anchor = anchor;
      resolution.isNested = anchor != &user;
      break;
    }
    if (!resolution.barrier && isIsolated(*anchor->getParent()))
      resolution.barrier = anchor->getParent();
  }
  return resolution;
}

Value Resolution::getValue(uint32_t number) const {
  if (number == 0 || !binding.value)
    return binding.value;
  auto first = dyn_cast<OpResult>(binding.value);
  if (!first || number >= binding.definition.name->number)
    return {};
  return first.getOwner()->getResult(first.getResultNumber() + number);
}

bool Resolution::comesFirst() const {
  Statement *definer = binding.definition.statement;
  return definer == anchor->getParent() ||
         definer->range.begin < anchor->range.begin;
}

bool tlsp::mayBeOperand(const Statement &statement, const Name &name) {
  return name.kind == Name::Kind::Value &&
         (name.role == Name::Role::Use ||
          (name.role == Name::Role::Argument && !statement.prototype));
}

Statement *tlsp::getDefiner(Value value) {
  return Document::getStatement(value.getLoc());
}
