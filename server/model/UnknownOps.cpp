#include "server/model/UnknownOps.h"

using namespace tlsp;

void UnknownOps::add(Statement &statement, llvm::StringRef dialect) {
  Tally &tally = tallies[dialect];
  members[&statement] = &tally;
  if (tally.ops++ == 0 ||
      (tally.first && statement.getBegin() < tally.first->getBegin()))
    tally.first = &statement;
}

void UnknownOps::remove(Statement &statement) {
  auto member = members.find(&statement);
  if (member == members.end())
    return;
  Tally &tally = *member->second;
  --tally.ops;
  if (tally.first == &statement)
    tally.first = nullptr;
  members.erase(member);
}

std::vector<Document::UnknownDialect> UnknownOps::list() {
  std::vector<Document::UnknownDialect> dialects;
  for (auto &[name, tally] : tallies) {
    if (tally.ops == 0)
      continue;
    if (!tally.first)
      for (auto [statement, owner] : members)
        if (owner == &tally &&
            (!tally.first || statement->getBegin() < tally.first->getBegin()))
          tally.first = statement;
    dialects.push_back({name.str(), tally.first->getOpNameRange(), tally.ops});
  }
  llvm::sort(dialects, [](auto &a, auto &b) { return a.firstOp < b.firstOp; });
  return dialects;
}
