// The nearest value, block, symbol, alias or op to a name that means nothing.

#include "server/lint/mistakes/Mistake.h"
#include "server/model/DocumentState.h"
#include "server/model/link/Scopes.h"

using namespace mlir;

namespace tlsp {
namespace {

using Certainty = Repair::Certainty;

/// Each costs a trial.
constexpr size_t maxCandidates = 6, maxOtherUses = 64;
constexpr unsigned far = 100;

/// How many slips of the fingers turn one into the other, a swap of two letters
/// being one; `far` if more than a name of that length can bear.
unsigned countSlips(StringRef typed, StringRef meant) {
  unsigned limit = std::clamp<size_t>(typed.size() / 3, 1, 3);
  if (typed.size() > meant.size() + limit ||
      meant.size() > typed.size() + limit)
    return far;
  size_t at = std::ranges::mismatch(typed, meant).in1 - typed.begin();
  if (typed.size() == meant.size() && at + 1 < typed.size() &&
      typed[at] == meant[at + 1] && typed[at + 1] == meant[at] &&
      typed.substr(at + 2) == meant.substr(at + 2))
    return 1;
  unsigned distance = typed.substr(at).edit_distance(
      meant.substr(at), /*AllowReplacements=*/true, limit);
  return distance <= limit ? distance : far;
}

class NameSearch {
public:
  NameSearch(Mistake &mistake, NameRef use)
      : mistake(mistake), document(mistake.document), use(use),
        typed(getSpelling(use)) {}

  void propose();

private:
  struct Candidate {
    unsigned distance;
    /// A misspelt use often leaves its definition without any.
    bool isUsed;
    /// In bytes.
    Offset gap;
    NameRef definition;
  };

  /// Without the `#1` of a result.
  StringRef getSpelling(NameRef name) const {
    StringRef spelling = name.getRange().in(mistake.text);
    return spelling.take_front(spelling.find('#', 1));
  }
  TextEdit rename(NameRef name, StringRef spelling) const {
    Offset begin = name.getRange().begin;
    return {{begin, Offset(begin + getSpelling(name).size())}, spelling.str()};
  }

  void consider(Statement &statement, Name &name);
  void search(Body &body);
  SmallVector<Statement *, 0> findOtherUsers() const;

  Mistake &mistake;
  const Document &document;
  NameRef use;
  StringRef typed;
  std::vector<Candidate> candidates;
};

void NameSearch::consider(Statement &statement, Name &name) {
  if (name.kind != use.name->kind || name.role == Name::Role::Use ||
      name.role == Name::Role::None)
    return;
  bool isValue = name.kind == Name::Kind::Value, isUsed = true;
  if (isValue) {
    Value value = Resolution{{{&statement, &name}, name.value}}.getValue(
        use.name->number);
    if (!value || (use.name->demanded && statement.prototype &&
                   value.getType() != use.name->demanded))
      return;
    isUsed = !value.use_empty();
  }
  NameRef definition{&statement, &name};
  StringRef spelling = getSpelling(definition);
  unsigned distance = countSlips(typed, spelling);
  // A value of the right type that nothing uses may be meant under any name.
  if (spelling[0] != typed[0] ||
      (distance == far && (isUsed || !use.name->demanded)))
    return;
  Offset from = definition.getRange().begin, to = use.getRange().begin;
  if (from < to || !isValue)
    candidates.push_back(
        {distance, isUsed, from < to ? to - from : from - to, definition});
}

void NameSearch::search(Body &body) {
  for (Binding &argument : body.arguments)
    consider(*argument.definition.statement, *argument.definition.name);
  for (auto &statement : body.statements) {
    if (use.name->kind != Name::Kind::Value)
      for (Name &name : statement->names)
        consider(*statement, name);
    else if (!statement->getRange().contains(use.getRange()))
      forEachDeclaration(*statement,
                         [&](Name &name) { consider(*statement, name); });
  }
}

SmallVector<Statement *, 0> NameSearch::findOtherUsers() const {
  SmallVector<Statement *, 0> users;
  for (const Problem &problem : mistake.site.problems)
    if (Statement *other = problem.statement;
        other != use.statement && users.size() < maxOtherUses &&
        llvm::is_contained(
            llvm::map_range(other->names, std::mem_fn(&Name::id)),
            use.name->id) &&
        &other->getSection() == &use.statement->getSection())
      users.push_back(other);
  return users;
}

void NameSearch::propose() {
  Statement &user = *use.statement;
  if (mistake.text.take_front(use.getRange().begin).ends_with("::") &&
      use.name != user.names.begin()) {
    NameRef outer = document.findDefinition({&user, use.name - 1});
    if (outer && !outer.statement->bodies.empty())
      search(*outer.statement->bodies.back());
  } else {
    for (Body *body = user.parent; body; body = body->owner->parent)
      search(*body);
  }
  auto keepBest = [&](size_t count) {
    llvm::sort(candidates, [](const Candidate &a, const Candidate &b) {
      return std::tie(a.distance, a.isUsed, a.gap) <
             std::tie(b.distance, b.isUsed, b.gap);
    });
    candidates.resize(std::min(candidates.size(), count));
  };
  keepBest(maxCandidates);
  if (use.name->kind != Name::Kind::Value && candidates.size() > 1) {
    for (Candidate &candidate : candidates)
      candidate.isUsed = !document.findUses(candidate.definition).empty();
    keepBest(maxCandidates);
  }

  for (const Candidate &candidate : candidates) {
    StringRef meant = getSpelling(candidate.definition);
    Repair repair{("Change to " + meant).str(),
                  Certainty::Guess,
                  {},
                  {candidate.definition.statement}};
    for (Name &name : user.names)
      if (name.id == use.name->id && name.role == Name::Role::Use)
        repair.edits.push_back(rename({&user, &name}, meant));
    mistake.proposals.push_back(std::move(repair));
  }

  // If several uses agree, the slip is in the definition.
  if (candidates.empty() || candidates[0].distance == far)
    return;
  NameRef definition = candidates[0].definition;
  SmallVector<Statement *, 0> users = findOtherUsers();
  if (users.empty() || !document.findUses(definition).empty())
    return;
  users.push_back(definition.statement);
  mistake.proposals.push_back(
      {("Rename the definition " + getSpelling(definition) + " to " + typed)
           .str(),
       Certainty::Guess,
       {rename(definition, typed)},
       std::move(users)});
}

void proposeOps(Mistake &mistake) {
  Statement &statement = mistake.statement;
  Range range = mistake.getBareName();
  // The scanner may have taken an unknown word for more of the op above it.
  if (!range.touches(mistake.error) &&
      startsLine(mistake.text, mistake.error.begin))
    range = mistake.error;
  StringRef typed = range.in(mistake.text);
  StringRef dialect = statement.parent->defaultDialect;
  OpNames &names = mistake.document.getState().getOpNames();
  if (typed.empty() || names.find(typed, dialect) ||
      (statement.state == Statement::State::Foreign))
    return;

  std::vector<std::tuple<unsigned, int, StringRef>> candidates;
  auto consider = [&](StringRef meant) {
    int shared = std::ranges::mismatch(typed, meant).in1 - typed.begin();
    if (unsigned distance = countSlips(typed, meant); distance != far)
      candidates.emplace_back(distance, -shared, meant);
  };
  for (RegisteredOperationName op :
       mistake.document.getWorkspace().context.getRegisteredOperations()) {
    consider(op.getStringRef());
    if (!typed.contains('.') && op.getDialectNamespace() == dialect)
      consider(op.stripDialect());
  }
  if (StringRef meant = names.suggestDialect(typed); !meant.empty())
    consider(meant);
  llvm::sort(candidates);
  for (auto [distance, shared, meant] :
       ArrayRef(candidates).take_front(maxCandidates))
    // The dialect's name makes room for slips that the op's own has not.
    if (distance <= 2)
      mistake.proposals.push_back({("Change to " + meant).str(),
                                   Certainty::Guess,
                                   {{range, meant.str()}}});
}

} // namespace

void proposeNames(Mistake &mistake) {
  if (mistake.statement.kind == Statement::Kind::Op)
    proposeOps(mistake);
  NameRef unknown;
  for (Name &name : mistake.statement.names) {
    NameRef use{&mistake.statement, &name};
    // In text that does not parse, any other name may be a definition.
    bool isSure = mistake.statement.state != Statement::State::Broken ||
                  name.kind == Name::Kind::Alias ||
                  use.getRange() == mistake.error;
    if (isSure && name.role == Name::Role::Use &&
        name.kind != Name::Kind::Location &&
        name.kind != Name::Kind::DialectSymbol &&
        (!unknown || use.getRange().contains(mistake.error.begin)) &&
        !mistake.document.findDefinition(use))
      unknown = use;
  }
  if (unknown)
    NameSearch(mistake, unknown).propose();
}

} // namespace tlsp
