// The part of `Document` that tells what is invalid, and what was not checked.

#include "server/model/AliasUsers.h"
#include "server/model/DocumentState.h"

using namespace tlsp;

/// MLIR quotes whole types and attributes, which may be of any size.
static constexpr size_t maxMessageSize = 2000;

/// Whether it uses an alias of an earlier chunk, which the user's tool may see.
static bool usesAliasOfOtherChunk(const Document::State &state,
                                  Statement &statement) {
  if (!state.mayBeOneChunk())
    return false;
  auto earlier = llvm::ArrayRef(state.sections)
                     .take_front(state.findSection(statement.getBegin()));
  return llvm::any_of(statement.names, [&](const Name &name) {
    return name.kind == Name::Kind::Alias && name.role == Name::Role::Use &&
           !state.findAlias(statement, name.id) &&
           llvm::any_of(earlier, [&](const auto &section) {
             return state.findAlias(*section, name.id);
           });
  });
}

/// Within a section, an identity stands for one thing.
static std::vector<Problem> findClashes(const Document::State &state) {
  std::vector<std::pair<Offset, Statement *>> order;
  for (Statement *statement : state.identifying)
    order.emplace_back(statement->getBegin(), statement);
  llvm::sort(order);
  std::vector<Problem> clashes;
  llvm::DenseMap<std::pair<size_t, uint64_t>, std::pair<uint64_t, Statement *>>
      firsts;
  for (auto [begin, statement] : order)
    for (const Identity &identity : statement->prototype->identities) {
      auto [content, first] =
          firsts
              .try_emplace({state.findSection(begin), identity.name},
                           identity.content, statement)
              .first->second;
      if (content != identity.content)
        clashes.push_back({Problem::Kind::Syntax,
                           statement->getHeadRange(),
                           identity.clash.str(),
                           {{first->getHeadRange(), "previously defined here"}},
                           statement});
    }
  return clashes;
}

std::vector<Problem> Document::getProblems() const {
  std::vector<Problem> problems;
  StatementSet told;
  auto add = [&](Problem problem, Statement *statement) {
    if (problem.message.empty() || !told.insert(statement).second)
      return;
    problem.statement = statement;
    if (problem.message.size() > maxMessageSize)
      problem.message.replace(maxMessageSize, std::string::npos, "...");
    problems.push_back(std::move(problem));
  };
  for (auto [statement, problem] : state->parseProblems) {
    problem.range = problem.range.shifted(statement->getBegin());
    if (!usesAliasOfOtherChunk(*state, *statement))
      add(std::move(problem), statement);
  }
  for (const auto &[statement, faults] : state->linkProblems) {
    if (faults.problem && !usesAliasOfOtherChunk(*state, *statement) &&
        (faults.undefined.empty() ||
         faults.problem->range < faults.undefined[0]))
      add(*faults.problem, statement);
    for (Range use : faults.undefined) {
      told.insert(statement);
      problems.push_back({Problem::Kind::Syntax,
                          use,
                          "use of undeclared SSA value name",
                          {},
                          statement});
    }
  }
  for (const Problem &problem : findClashes(*state))
    add(problem, problem.statement);
  // Several verifiers may blame one statement.
  std::vector<Problem> invalid;
  for (const auto &[checked, problem] : state->verifyProblems)
    // An op that is unverified in its own right has had its say.
    if (problem.statement == checked ||
        (problem.statement->prototype && !problem.statement->unverified))
      invalid.push_back(problem);
  llvm::sort(invalid, [](auto &a, auto &b) { return a.message < b.message; });
  for (const Problem &problem : invalid)
    add(problem, problem.statement);

  llvm::erase_if(problems, [&](const Problem &problem) {
    return awaitsRenewal(*state, *problem.statement);
  });
  llvm::sort(problems, [](const Problem &a, const Problem &b) {
    return std::tie(a.range, a.message) < std::tie(b.range, b.message);
  });
  return problems;
}

std::vector<Document::Unchecked> Document::getUnchecked() const {
  std::vector<Unchecked> groups = state->unchecked.list();
  for (Statement *statement : llvm::make_first_range(state->parseProblems)) {
    if (!usesAliasOfOtherChunk(*state, *statement))
      continue;
    auto group = llvm::find_if(groups, [](const Unchecked &candidate) {
      return candidate.doubt == Doubt::LeftOut;
    });
    Range head = statement->getHeadRange();
    if (group == groups.end())
      group = groups.insert(group, {Doubt::LeftOut, {}, head, 0});
    group->first = std::min(group->first, head);
    ++group->count;
  }
  llvm::sort(groups, [](auto &a, auto &b) { return a.first < b.first; });
  return groups;
}
