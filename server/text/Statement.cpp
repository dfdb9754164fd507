#include "server/text/Statement.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;

uint64_t tlsp::getNameId(llvm::StringRef spelling) {
  char sigil = spelling.empty() ? 0 : spelling.front();
  llvm::StringRef name = spelling.substr(1);
  if (sigil == '%')
    name = name.split('#').first;
  else if (name.consume_front("\""))
    name.consume_back("\"");
  // Without the top bit, it is never one of DenseMap's reserved keys.
  return (llvm::xxh3_64bits(name) ^ uint64_t(uint8_t(sigil)) << 8) >> 1;
}

Range NameRef::getRange() const {
  return name->range.shifted(statement->getBegin());
}

Range Body::getRange() const { return range.shifted(owner->getBegin()); }

static size_t countUpToRelative(const Body &body, Offset offset) {
  return llvm::partition_point(body.statements,
                               [&](const auto &statement) {
                                 return statement->range.begin <= offset;
                               }) -
         body.statements.begin();
}

size_t Body::countUpTo(Offset offset) const {
  Offset begin = getRange().begin;
  return offset < begin ? 0 : countUpToRelative(*this, offset - begin);
}

Offset Statement::getBegin() const {
  Offset begin = range.begin;
  for (const Body *body = parent; body; body = body->owner->parent)
    begin += body->range.begin + body->owner->range.begin;
  return begin;
}

Statement &Statement::getSection() {
  Statement *statement = this;
  while (statement->parent)
    statement = statement->parent->owner;
  return *statement;
}

size_t Statement::getIndex() const {
  return countUpToRelative(*parent, range.begin) - 1;
}

void Statement::walk(llvm::function_ref<void(Statement &)> visit) {
  visit(*this);
  for (auto &body : bodies)
    for (auto &statement : body->statements)
      statement->walk(visit);
}
