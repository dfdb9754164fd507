// The part of `Document` that answers questions about names.

#include "server/model/link/Scopes.h"
#include "server/model/link/StandInTypes.h"
#include "server/model/link/Symbols.h"

using namespace mlir;
using namespace tlsp;

Statement &Document::getStatementAt(Offset offset) const {
  Statement *statement = state->sections[state->findSection(offset)].get();
  for (size_t index = 0; index < statement->bodies.size();) {
    Body &body = *statement->bodies[index++];
    size_t count = body.countUpTo(offset);
    if (count > 0 && offset <= body.statements[count - 1]->getRange().end) {
      statement = body.statements[count - 1].get();
      index = 0;
    }
  }
  return *statement;
}

NameRef Document::getNameAt(Offset offset) const {
  Statement &statement = getStatementAt(offset);
  offset -= statement.getBegin();
  // From the back, so that an alias wins over the location around it.
  for (Name &name : llvm::reverse(statement.names))
    if (name.range.touches({offset, offset}))
      return {&statement, &name};
  return {};
}

static NameRef getAliasName(Statement *alias) {
  return alias ? NameRef{alias, &alias->names[0]} : NameRef();
}

NameRef Document::findDefinition(NameRef use) const {
  if (!use || use.name->role == Name::Role::None)
    return {};
  if (use.name->role != Name::Role::Use)
    return use;
  Statement &user = *use.statement;
  switch (use.name->kind) {
  case Name::Kind::Value:
    // What a stand-in's body finds in its header may itself be a use.
    if (NameRef found = resolve(user, use.name->id).binding.definition)
      return findDefinition(found);
    for (auto &body : user.bodies)
      if (NameRef own = findArgument(*body, use.name->id).definition;
          own && own != use && !user.prototype)
        return own;
    return {};
  case Name::Kind::Block:
    return findIn(*user.parent, use.name->id).definition;
  case Name::Kind::Symbol:
    return findSymbol(*state, use);
  case Name::Kind::Alias:
    return getAliasName(state->findAlias(user, use.name->id));
  default:
    return {};
  }
}

/// Each value that a name defines: a group of results, or an argument of each
/// body that sees it.
static SmallVector<Value> getValues(NameRef definition) {
  SmallVector<Value> values{definition.name->value};
  if (auto first = dyn_cast<OpResult>(values[0]))
    llvm::append_range(
        values, first.getOwner()->getResults().slice(
                    first.getResultNumber() + 1, definition.name->number - 1));
  else
    for (auto &body : definition.statement->bodies)
      for (const Binding &argument : body->arguments)
        if (argument.definition == definition && argument.value != values[0])
          values.push_back(argument.value);
  return values;
}

std::vector<NameRef> Document::findUses(NameRef definition) const {
  std::vector<std::pair<Offset, NameRef>> uses;
  auto search = [&](Statement &user) {
    for (Name &name : user.names)
      if (NameRef use{&user, &name}; name.id == definition.name->id &&
                                     name.role == Name::Role::Use &&
                                     findDefinition(use) == definition)
        uses.emplace_back(use.getRange().begin, use);
  };
  if (!definition)
    return {};
  if (definition.name->value) {
    StatementSet users{definition.statement};
    search(*definition.statement);
    for (SmallVector<Value> values = getValues(definition); !values.empty();)
      for (Operation *op : values.pop_back_val().getUsers()) {
        Statement *user = getStatement(op->getLoc());
        if (!user || !users.insert(user).second)
          continue;
        search(*user);
        for (auto &body : user->bodies)
          if (Binding inner = findArgument(*body, definition.name->id);
              inner.value && inner.definition.name->role == Name::Role::Use)
            values.push_back(inner.value);
      }
  } else if (definition.name->kind == Name::Kind::Block) {
    for (auto &user : definition.statement->parent->statements)
      search(*user);
  } else if (definition.name->kind == Name::Kind::Symbol) {
    for (Statement *user : findSymbolMentions(*state, definition.name->id))
      search(*user);
  } else {
    definition.statement->getSection().walk(search);
  }
  llvm::sort(uses, llvm::less_first());
  auto sorted = llvm::make_second_range(uses);
  return {sorted.begin(), sorted.end()};
}

ArrayRef<Statement *> Document::findMentions(const Name &symbol) const {
  return findSymbolMentions(*state, symbol.id);
}

NameRef Document::lookup(Statement &statement, StringRef spelling) const {
  uint64_t id = getNameId(spelling);
  if (spelling.starts_with("#") || spelling.starts_with("!"))
    return getAliasName(state->findAlias(statement, id));
  return resolve(statement, id).binding.definition;
}

Value Document::getValue(NameRef name) const {
  if (!name || name.name->kind != Name::Kind::Value)
    return {};
  if (name.name->role != Name::Role::Use)
    return name.name->value;
  return resolve(*name.statement, name.name->id).getValue(name.name->number);
}

NameRef Document::getDefinition(Value value) {
  Statement *statement = value ? getDefiner(value) : nullptr;
  if (!statement)
    return {};
  if (auto result = dyn_cast<OpResult>(value)) {
    unsigned end = 0;
    for (Name &name : statement->names) {
      if (result.getOwner() != statement->op || name.role != Name::Role::Result)
        break;
      if ((end += name.number) > result.getResultNumber())
        return {statement, &name};
    }
    return {};
  }
  // Arguments mostly come in the order of the text, and may be thousands.
  unsigned number = cast<BlockArgument>(value).getArgNumber();
  for (auto &body : statement->bodies)
    if (number < body->arguments.size() &&
        body->arguments[number].value == value)
      return body->arguments[number].definition;
  for (Name &name : statement->names)
    if (name.value == value)
      return {statement, &name};
  for (auto &body : statement->bodies)
    for (const Binding &argument : body->arguments)
      if (argument.value == value)
        return argument.definition;
  return {};
}

std::string Document::getSpelling(Value value) const {
  NameRef definition = getDefinition(value);
  if (!definition)
    return {};
  std::string spelling = definition.getRange().in(state->text).str();
  auto result = dyn_cast<OpResult>(value);
  if (result && definition.name->number > 1)
    spelling +=
        "#" + std::to_string(
                  result.getResultNumber() -
                  cast<OpResult>(definition.name->value).getResultNumber());
  return spelling;
}

bool Document::isTypeGuessed(Value value) const {
  Statement *definer = getDefiner(value);
  NameRef definition = getDefinition(value);
  return definer && !definer->prototype &&
         !(definition && definition.name->demanded) &&
         llvm::none_of(value.getUses(), [](OpOperand &use) {
           return bool(getDemandedType(use));
         });
}
