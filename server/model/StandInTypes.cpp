#include "server/model/StandInTypes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "server/model/Guesses.h"

using namespace mlir;
using namespace tlsp;

Type tlsp::getDemandedType(OpOperand &use) {
  Operation *owner = use.getOwner();
  Statement *user = Document::getStatement(owner->getLoc());
  if (!user || !user->prototype || !user->prototype->op)
    return {};
  const Prototype &prototype = *user->prototype;
  if (owner == user->op && owner->getName() == prototype.op->getName()) {
    auto input =
        cast<BlockArgument>(prototype.op->getOperand(use.getOperandNumber()));
    return user->names[prototype.inputs[input.getArgNumber()]].demanded;
  }
  NameRef definition = Document::getDefinition(use.get());
  for (unsigned input : prototype.inputs)
    if (definition && user->names[input].id == definition.name->id)
      return user->names[input].demanded;
  return {};
}

static Type findDemand(Value value) {
  Type demand;
  OpOperand *first = nullptr;
  auto getPlace = [](OpOperand &use) {
    return std::pair(
        Document::getStatement(use.getOwner()->getLoc())->getBegin(),
        use.getOperandNumber());
  };
  for (OpOperand &use : value.getUses()) {
    Type type = getDemandedType(use);
    if (type && (!first || getPlace(use) < getPlace(*first))) {
      demand = type;
      first = &use;
    }
  }
  return demand;
}

void tlsp::retype(Document::State &state, Pending &pending,
                  Statement &statement,
                  function_ref<void(OpOperand &)> onMismatch) {
  StringRef text = state.getText(statement);
  std::optional<Guesses> guesses;
  auto getGuesses = [&]() -> Guesses & {
    return guesses ? *guesses : guesses.emplace(statement, text);
  };
  auto parseType = [&](Range range) -> Type {
    auto findAlias = [&](const Name &name) -> const Statement * {
      return state.findEarlierAlias(statement, name.id);
    };
    if (!range.empty())
      if (auto parsed = state.workspace.parser
                            ->parseValue({statement, text, findAlias}, range)
                            .prototype)
        if (auto type = dyn_cast<TypeAttr>(parsed->value))
          return type.getValue();
    return NoneType::get(&state.workspace.context);
  };
  auto settle = [&](Value value, function_ref<Range()> guess) {
    Type demand = findDemand(value);
    bool changes = demand && demand != value.getType();
    value.setType(demand ? demand : parseType(guess()));
    for (OpOperand &use : value.getUses()) {
      Type wanted = getDemandedType(use);
      if (wanted && wanted != demand)
        onMismatch(use);
      Statement *user = Document::getStatement(use.getOwner()->getLoc());
      if (changes && user->revision != state.revision)
        pending.recheck.insert(user);
    }
  };
  auto settleArgument = [&](Value value, const Name &name) {
    settle(value, [&] { return getGuesses().findArgumentType(name); });
  };

  if (statement.block) {
    for (const Name &name : statement.names)
      if (name.value)
        settleArgument(name.value, name);
  }
  if (!statement.op)
    return;
  std::optional<SmallVector<Range>> resultTypes;
  for (OpResult result : statement.op->getResults())
    settle(result, [&] {
      if (!resultTypes)
        resultTypes =
            getGuesses().findResultTypes(statement.op->getNumResults());
      return resultTypes->empty() ? Range()
                                  : (*resultTypes)[result.getResultNumber()];
    });
  for (auto &body : statement.bodies)
    for (const Binding &argument : body->arguments)
      settleArgument(argument.value, *argument.definition.name);
}
