#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/Types.h"

using namespace mlir;

std::string tlsp::getMessage(const Diagnostic &diagnostic) {
  using Kind = DiagnosticArgument::DiagnosticArgumentKind;
  std::string message;
  llvm::raw_string_ostream stream(message);
  for (const DiagnosticArgument &argument : diagnostic.getArguments()) {
    if ((argument.getKind() == Kind::Type &&
         !isSpellable(argument.getAsType())) ||
        (argument.getKind() == Kind::Attribute &&
         !isSpellable(argument.getAsAttribute())))
      stream << tooLargeToSpell;
    else
      stream << argument;
  }
  return message;
}
