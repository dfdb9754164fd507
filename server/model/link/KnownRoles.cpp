#include "server/model/link/KnownRoles.h"
#include "server/model/link/Scopes.h"
#include "server/model/link/Symbols.h"

using namespace tlsp;

static void setDefinedSymbol(Document::State &state, Statement &statement,
                             llvm::StringRef symbol) {
  uint64_t id = getSymbolId(unquote(symbol));
  bool isFound = symbol.empty();
  for (Name &name : statement.names) {
    if (name.kind != Name::Kind::Symbol)
      continue;
    bool defines = name.id == id && !std::exchange(isFound, true);
    auto role = defines ? Name::Role::Definition : Name::Role::Use;
    if (std::exchange(name.role, role) != role)
      dropSymbolCaches(state);
  }
}

void tlsp::setKnownRoles(Document &document, Statement &statement,
                         llvm::ArrayRef<Offset> arguments,
                         unsigned operandCount, llvm::StringRef symbol) {
  setDefinedSymbol(document.getState(), statement, symbol);
  auto names = llvm::make_filter_range(statement.names, [](const Name &name) {
    return name.kind == Name::Kind::Value && name.role != Name::Role::Result;
  });
  auto isArgument = [&](const Name &name) {
    return llvm::is_contained(arguments, name.range.begin);
  };
  // If not, a name is both, or an argument has the location of its op.
  if (llvm::count_if(names, std::not_fn(isArgument)) != operandCount)
    return;
  for (Name &name : names)
    if (name.value && (isArgument(name) || resolve(statement, name.id))) {
      name.role = isArgument(name) ? Name::Role::Argument : Name::Role::Use;
      name.isRoleKnown = true;
    }
}
