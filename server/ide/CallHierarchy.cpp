#include "server/ide/CallHierarchy.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/MapVector.h"

using namespace tlsp;
using Sites = llvm::MapVector<Statement *, std::vector<Range>>;

static Statement *resolveFunction(const Document &document, NameRef name) {
  if (!name || name.name->kind != Name::Kind::Symbol)
    return nullptr;
  NameRef definition = document.findDefinition(name);
  return definition && isFunction(document, *definition.statement)
             ? definition.statement
             : nullptr;
}

static std::vector<Calls> toCalls(const Document &document, Sites &sites) {
  std::vector<Calls> calls;
  for (auto &[function, ranges] : sites)
    calls.push_back({makeSymbol(document, *function), std::move(ranges)});
  return calls;
}

std::optional<Symbol> tlsp::findCallable(const Document &document,
                                         Offset offset) {
  Statement *function = resolveFunction(document, document.getNameAt(offset));
  if (!function)
    function = findFunction(document, document.getStatementAt(offset));
  if (!function)
    return std::nullopt;
  return makeSymbol(document, *function);
}

std::vector<Calls> tlsp::findIncomingCalls(const Document &document,
                                           Offset offset) {
  Sites sites;
  if (Statement *callee = resolveFunction(document, document.getNameAt(offset)))
    for (NameRef use : document.findUses(getSymbol(*callee))) {
      Statement *caller = use.statement;
      while (caller && !getSymbol(*caller))
        caller = caller->getParent();
      if (caller)
        sites[caller].push_back(use.getRange());
    }
  return toCalls(document, sites);
}

std::vector<Calls> tlsp::findOutgoingCalls(const Document &document,
                                           Offset offset) {
  Sites sites;
  if (Statement *caller = resolveFunction(document, document.getNameAt(offset)))
    caller->walk([&](Statement &statement) {
      for (Name &name : statement.names)
        if (NameRef use{&statement, &name}; name.role == Name::Role::Use)
          if (Statement *callee = resolveFunction(document, use))
            sites[callee].push_back(use.getRange());
    });
  return toCalls(document, sites);
}
