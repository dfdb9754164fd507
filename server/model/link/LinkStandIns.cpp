// The linker's work on statements that did not parse. Each name in one keeps
// alive whatever it could refer to. Its role is a guess, for navigation.

#include "dialect/ir/Foreign.h"
#include "server/model/link/Linker.h"
#include "server/model/link/StandInTypes.h"
#include "server/model/link/SyntaxGuesses.h"

using namespace mlir;
using namespace tlsp;

/// A name that can be neither a use nor a definition is wrong in any dialect.
void Linker::checkForeignName(Statement &statement, Name &name,
                              function_ref<SyntaxGuesses &()> getGuesses) {
  switch (name.kind) {
  case Name::Kind::Value:
    // A line that hangs under the op may be another, which uses its results.
    if (resolve(statement, name.id).binding.definition.statement ==
            &statement &&
        findLineEnd(state.text, statement.getBegin()) <
            NameRef{&statement, &name}.getRange().begin)
      break;
    if (llvm::none_of(
            statement.bodies,
            [&](auto &body) { return findArgument(*body, name.id).value; }) &&
        !getGuesses().mayDefine(name))
      checkReach(statement, name, resolve(statement, name.id));
    break;
  case Name::Kind::Block:
    if (!state.getText(statement).contains('{'))
      checkSuccessor(statement, name);
    break;
  case Name::Kind::Alias:
    if (name.range.size() > 1 && !state.findAlias(statement, name.id) &&
        !getGuesses().isInAngles(name))
      report(statement, name,
             "undefined symbol alias id '" +
                 getSpelling(statement, name).drop_front() + "'");
    break;
  default:
    break;
  }
}

Type Linker::readType(Statement &statement, Range range) {
  std::string error;
  Type type = parseWrittenType(state, statement, range, &error);
  if (Name place{range}; !error.empty())
    report(statement, place, error);
  return type;
}

/// In the text of its definer, if that is an unknown op that spells all its
/// types; else empty.
tlsp::Range Linker::findSpelledType(Value value) const {
  auto result = dyn_cast_if_present<OpResult>(value);
  Statement *definer = result ? getDefiner(value) : nullptr;
  if (!definer || definer->state != Statement::State::Foreign ||
      (definer->bodies.empty() && !state.getText(*definer).contains("->")))
    return {};
  SmallVector<Range> types = SyntaxGuesses(*definer, state.getText(*definer))
                                 .findSpelledTypes()
                                 .results;
  return types.empty() ? Range() : types[result.getResultNumber()];
}

void Linker::checkSpelledUse(Statement &user, Name &name, Type demanded,
                             Value value) {
  Range range = demanded ? findSpelledType(value) : Range();
  Type given = range.empty()
                   ? nullptr
                   : parseWrittenType(state, *getDefiner(value), range);
  if (given && !differOnlyInForeign(demanded, given) && given != demanded)
    reportMismatch(user, name, demanded, value, given);
}

void Linker::checkSpelledOperands(Statement &statement,
                                  SyntaxGuesses &guesses) {
  for (auto [name, range] : guesses.findSpelledTypes().operands) {
    Value value = resolve(statement, name->id).getValue(name->number);
    // Equal texts, as nearly all are, need no parser.
    if (Range given = findSpelledType(value);
        !given.empty() && given.in(state.getText(*getDefiner(value))) !=
                              range.in(state.getText(statement)))
      checkSpelledUse(statement, statement.names[name - statement.names.data()],
                      parseWrittenType(state, statement, range), value);
  }
}

void Linker::checkFunctionHeader(Statement &statement, SyntaxGuesses &guesses) {
  for (Name &name : statement.names)
    if (name.value && guesses.isFunctionArgument(name))
      readType(statement, guesses.findArgumentType(name));
  for (Range range : guesses.findFunctionResultTypes())
    readType(statement, range);
}

/// Every dialect's `return` spells its operands' types, and a function's
/// header those of its results.
void Linker::checkReturn(Statement &statement, SyntaxGuesses &guesses) {
  SmallVector<Range> written = guesses.findReturnedTypes(), declared;
  Statement &function = *statement.getParent();
  if (!written.empty() && function.state == Statement::State::Foreign)
    declared = SyntaxGuesses(function, state.getText(function))
                   .findFunctionResultTypes();
  for (auto [index, range] : llvm::enumerate(written)) {
    Name &name = statement.names[index];
    if (!(name.demanded = readType(statement, range)))
      continue;
    Resolution resolution = resolve(statement, name.id);
    Value value = resolution.getValue(name.number);
    noteUse(value);
    if (value && resolution.binding.definition.statement->prototype &&
        value.getType() != name.demanded)
      reportMismatch(statement, name, name.demanded, value);
    checkSpelledUse(statement, name, name.demanded, value);
    Type result = declared.size() == written.size()
                      ? parseWrittenType(state, function, declared[index])
                      : nullptr;
    // A dialect's own type may wrap what is returned, as a future does.
    if (result && !differOnlyInForeign(result, name.demanded) &&
        result.getDialect().getNamespace() == "builtin")
      report(statement, name,
             "type of return operand " + Twine(index) + " ('" +
                 spell(name.demanded) +
                 "') doesn't match function result type ('" + spell(result) +
                 "')",
             {}, {}, Problem::Kind::Invalid);
  }
}

void Linker::bindStandIn(Statement &statement) {
  std::optional<SyntaxGuesses> guesses;
  auto getGuesses = [&]() -> SyntaxGuesses & {
    return guesses ? *guesses
                   : guesses.emplace(statement, state.getText(statement));
  };
  bool isForeign = statement.state == Statement::State::Foreign;
  SmallVector<Value> operands;
  for (Name &name : statement.names) {
    if (!mayBeOperand(statement, name)) {
      if (isForeign && name.role == Name::Role::Use)
        checkForeignName(statement, name, getGuesses);
      continue;
    }
    Resolution outside = resolve(statement, name.id);
    Value value = outside.getValue(name.number);
    bool isReached = value && !outside.barrier && dominates(outside, dominance);
    if (name.value) {
      name.isRoleKnown &= bool(outside) || name.role == Name::Role::Argument;
      if (!name.isRoleKnown)
        name.role = isReached && !getGuesses().shadows(name)
                        ? Name::Role::Use
                        : Name::Role::Argument;
      if (outside.barrier)
        continue;
    } else if (!isReached && isForeign) {
      checkForeignName(statement, name, getGuesses);
    }
    if (value)
      operands.push_back(value);
    if (value && !isReached)
      doubt(statement);
  }
  statement.op->setOperands(operands);
  if (!isForeign)
    return;
  StringRef opName = statement.getOpNameRange().in(state.text);
  if (!statement.bodies.empty())
    checkFunctionHeader(statement, getGuesses());
  else if (statement.opName.begin == 0 &&
           (opName == "return" || opName.ends_with(".return")))
    checkReturn(statement, getGuesses());
  else if (state.getText(statement).contains("->"))
    checkSpelledOperands(statement, getGuesses());
}
