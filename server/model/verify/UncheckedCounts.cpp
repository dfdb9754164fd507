#include "server/model/verify/UncheckedCounts.h"

using namespace tlsp;

void UncheckedCounts::setDoubt(Statement &statement, Doubt doubt,
                               llvm::StringRef dialect) {
  if (std::exchange(statement.doubt, doubt) != Doubt::None) {
    auto member = members.find(&statement);
    Tally &tally = *member->second;
    --tally.count;
    if (tally.first == &statement)
      tally.first = nullptr;
    members.erase(member);
  }
  if (doubt == Doubt::None)
    return;
  Tally &tally = tallies[{doubt, dialect.str()}];
  members[&statement] = &tally;
  if (tally.count++ == 0 ||
      (tally.first && statement.getBegin() < tally.first->getBegin()))
    tally.first = &statement;
}

std::vector<Document::Unchecked> UncheckedCounts::list() {
  std::vector<Document::Unchecked> groups;
  for (auto &[key, tally] : tallies) {
    if (tally.count == 0)
      continue;
    if (!tally.first)
      for (auto [statement, owner] : members)
        if (owner == &tally &&
            (!tally.first || statement->getBegin() < tally.first->getBegin()))
          tally.first = statement;
    groups.push_back(
        {key.first, key.second, tally.first->getHeadRange(), tally.count});
  }
  llvm::sort(groups, [](auto &a, auto &b) { return a.first < b.first; });
  return groups;
}
