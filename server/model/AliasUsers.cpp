#include "server/model/AliasUsers.h"
#include "server/model/Assembler.h"
#include "server/model/Update.h"
#include "server/model/link/Scopes.h"
#include "server/model/scan/Rescan.h"

using namespace tlsp;
using Kind = Statement::Kind;
using AliasSet = llvm::DenseSet<uint64_t>;

static bool mentions(const Statement &statement, const AliasSet &aliases) {
  return llvm::any_of(statement.names, [&](const Name &name) {
    return name.kind == Name::Kind::Alias && name.role == Name::Role::Use &&
           aliases.contains(name.id);
  });
}

static void markOutermost(Body &body, const AliasSet &aliases,
                          StatementSet &stale) {
  for (auto &statement : body.statements) {
    if (statement->kind != Kind::Alias && mentions(*statement, aliases))
      stale.insert(statement.get());
    else
      for (auto &inner : statement->bodies)
        markOutermost(*inner, aliases, stale);
  }
}

static bool isInStale(const Document::State &state, Statement *statement) {
  while (statement && !state.stale.contains(statement))
    statement = statement->getParent();
  return statement;
}

void tlsp::markAliasUsers(Document::State &state, Statement &section,
                          AliasSet aliases) {
  // A location may use an alias that comes later, so aliases go first.
  for (auto &statement : section.bodies[0]->statements)
    if (statement->kind == Kind::Alias && mentions(*statement, aliases)) {
      aliases.insert(statement->names[0].id);
      state.stale.insert(statement.get());
    }
  markOutermost(*section.bodies[0], aliases, state.stale);
  // Or the next check would verify each once more as it was.
  for (auto at = state.verifyProblems.begin(); at != state.verifyProblems.end();
       ++at)
    if (isInStale(state, at->first))
      state.verifyProblems.erase(at);
}

bool tlsp::awaitsRenewal(const Document::State &state, Statement &statement) {
  if (state.stale.empty())
    return false;
  // Its verdict also rests on its operands, and on a callee.
  auto restsOnStale = [&](const Name &name) {
    return name.role == Name::Role::Use &&
           (name.kind == Name::Kind::Symbol ||
            isInStale(
                state,
                resolve(statement, name.id).binding.definition.statement));
  };
  return isInStale(state, &statement) ||
         llvm::any_of(statement.names, restsOnStale);
}

/// The aliases, and then the others in the order of the text.
static std::vector<Statement *> chooseStale(const Document::State &state,
                                            size_t bytes) {
  std::vector<std::tuple<bool, Offset, Statement *>> order;
  for (Statement *user : state.stale)
    if (!isInStale(state, user->getParent()))
      order.emplace_back(user->kind != Kind::Alias, user->getBegin(), user);
  llvm::sort(order);
  std::vector<Statement *> chosen;
  for (auto [isOp, begin, user] : order) {
    if (user->range.size() > bytes)
      break;
    bytes -= user->range.size();
    chosen.push_back(user);
  }
  return chosen;
}

void tlsp::renewAliasUsers(Document::State &state, size_t bytes) {
  std::vector<Statement *> users = chooseStale(state, bytes);
  if (users.empty())
    return;
  std::vector<Splice> splices;
  for (Statement *user : users) {
    std::optional<Splice> splice = rescanAlone(state, *user);
    if (!splice) {
      Offset inside = user->getSection().range.begin + 1;
      rebuildSections(state, {inside, inside, inside});
      return renewAliasUsers(state, bytes);
    }
    splices.push_back(std::move(*splice));
  }

  Pending pending;
  for (auto [user, splice] : llvm::zip(users, splices)) {
    // A statement before it may have been cut in two.
    size_t index = user->getIndex();
    Assembler(state, pending)
        .replace(*splice.body, index, index + 1, std::move(splice.fresh));
  }
  finishUpdate(state, pending);
}

void tlsp::limitRenewal(Document &document, size_t bytes) {
  document.getState().renewalBytes = bytes;
}

bool tlsp::isBehind(const Document &document) {
  return !document.getState().stale.empty();
}

void tlsp::catchUp(Document &document) {
  renewAliasUsers(document.getState(), SIZE_MAX);
}
