#include "server/model/link/StandInTypes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "server/model/link/Scopes.h"
#include "server/model/link/SyntaxGuesses.h"

using namespace mlir;
using namespace tlsp;

Type tlsp::parseWrittenType(Document::State &state, Statement &statement,
                            Range range, std::string *error) {
  if (range.empty())
    return {};
  auto findAlias = [&](const Name &name) -> const Statement * {
    return state.findEarlierAlias(statement, name.id);
  };
  StringRef text = state.getText(statement);
  StatementParser::Output output =
      state.workspace.parser->parseValue({statement, text, findAlias}, range);
  StringRef head = range.in(text).take_front(7);
  if (error && (head == "tensor<" || head == "memref<" || head == "vector<"))
    *error = output.error;
  auto type = dyn_cast_if_present<TypeAttr>(
      output.prototype ? output.prototype->value : nullptr);
  return type ? type.getValue() : nullptr;
}

Type tlsp::getDemandedType(OpOperand &use) {
  Operation *owner = use.getOwner();
  Statement *user = Document::getStatement(owner->getLoc());
  // The names of a `return` are its operands.
  if (user && user->state == Statement::State::Foreign &&
      user->bodies.empty() && owner == user->op) {
    const Name &name = user->names[use.getOperandNumber()];
    if (name.demanded &&
        resolve(*user, name.id).getValue(name.number) == use.get())
      return name.demanded;
  }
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

Type tlsp::guessType(const Document &document, Value value) {
  constexpr size_t maxUsers = 100;
  Document::State &state = document.getState();
  auto findOperandTypes = [&](Statement &statement) {
    return SyntaxGuesses(statement, state.getText(statement))
        .findSpelledTypes()
        .operands;
  };
  if (isa<OpResult>(value) && !findOperandTypes(*getDefiner(value)).empty())
    return value.getType();
  // In the order of the text, which that of the uses is not after edits.
  SmallVector<std::pair<Offset, Statement *>> users;
  for (Operation *user : value.getUsers())
    if (Statement *statement = Document::getStatement(user))
      users.push_back({statement->getBegin(), statement});
  llvm::sort(users);
  for (auto [begin, user] : ArrayRef(users).take_front(maxUsers))
    for (auto [name, range] : findOperandTypes(*user))
      if (resolve(*user, name->id).getValue(name->number) == value)
        if (Type type = parseWrittenType(state, *user, range))
          return type;
  return value.getType();
}

bool tlsp::isFunctionArgument(Document::State &state, Statement &statement,
                              const Name &name, const SyntaxGuesses *guesses) {
  Resolution outside = resolve(statement, name.id);
  if (statement.state != Statement::State::Foreign ||
      (outside && !outside.barrier))
    return false;
  return guesses ? guesses->isFunctionArgument(name)
                 : SyntaxGuesses(statement, state.getText(statement))
                       .isFunctionArgument(name);
}

void tlsp::retype(Document::State &state, Pending &pending,
                  Statement &statement,
                  function_ref<void(OpOperand &)> onMismatch) {
  StringRef text = state.getText(statement);
  std::optional<SyntaxGuesses> guesses;
  auto getGuesses = [&]() -> SyntaxGuesses & {
    return guesses ? *guesses : guesses.emplace(statement, text);
  };
  auto parseType = [&](Range range) -> Type {
    Type type = parseWrittenType(state, statement, range);
    return type ? type : NoneType::get(&state.workspace.context);
  };
  auto settle = [&](Value value, Type known, function_ref<Type()> guess) {
    Type demand = known ? known : findDemand(value);
    bool changes = demand && demand != value.getType();
    value.setType(demand ? demand : guess());
    for (OpOperand &use : value.getUses()) {
      Type wanted = getDemandedType(use);
      if (wanted && wanted != demand)
        onMismatch(use);
      Statement *user = Document::getStatement(use.getOwner()->getLoc());
      if (changes && user->revision != state.revision)
        pending.recheck.insert(user);
    }
  };
  auto settleArgument = [&](Value value, Name &name) {
    auto guess = [&] { return parseType(getGuesses().findArgumentType(name)); };
    Resolution outside = resolve(statement, name.id);
    name.demanded = {};
    if (isFunctionArgument(state, statement, name, &getGuesses()))
      if (Type written = guess(); !isa<NoneType>(written))
        name.demanded = written;
    settle(value, name.demanded, [&] {
      return name.role == Name::Role::Use &&
                     outside.binding.definition.statement->prototype
                 ? outside.binding.value.getType()
                 : guess();
    });
  };

  if (statement.block) {
    for (Name &name : statement.names)
      if (name.value)
        settleArgument(name.value, name);
  }
  if (!statement.op)
    return;
  std::optional<SmallVector<Range>> resultTypes;
  for (OpResult result : statement.op->getResults())
    settle(result, {}, [&] {
      if (!resultTypes)
        resultTypes =
            getGuesses().findResultTypes(statement.op->getNumResults());
      return parseType(resultTypes->empty()
                           ? Range()
                           : (*resultTypes)[result.getResultNumber()]);
    });
  for (auto &body : statement.bodies)
    for (const Binding &argument : body->arguments)
      settleArgument(argument.value, *argument.definition.name);
}
