#include "server/model/verify/OperandNames.h"
#include "mlir/IR/Operation.h"
#include "server/model/parse/Prototype.h"

using namespace mlir;
using namespace tlsp;

static std::string nameOperand(const Statement &statement, StringRef text,
                               size_t number) {
  const Prototype &prototype = *statement.prototype;
  if (number >= prototype.op->getNumOperands())
    return "";
  auto input = cast<BlockArgument>(prototype.op->getOperand(number));
  return statement.names[prototype.inputs[input.getArgNumber()]]
      .range.in(text)
      .str();
}

static std::string nameResult(const Statement &statement, StringRef text,
                              size_t number) {
  for (const Name &name : statement.names) {
    if (name.role != Name::Role::Result)
      break;
    if (number < name.number)
      return name.range.in(text).str() +
             (name.number > 1 ? "#" + std::to_string(number) : "");
    number -= name.number;
  }
  return "";
}

std::string tlsp::nameOperands(StringRef message, const Statement &statement,
                               StringRef text) {
  std::string named;
  while (!message.empty()) {
    StringRef rest = message;
    size_t number = 0;
    std::string name;
    if (rest.consume_front("operand #") && !rest.consumeInteger(10, number))
      name = nameOperand(statement, text, number);
    else if (rest.consume_front("result #") && !rest.consumeInteger(10, number))
      name = nameResult(statement, text, number);
    named += name.empty() ? message.take_front() : name;
    message = name.empty() ? message.drop_front() : rest;
  }
  return named;
}
