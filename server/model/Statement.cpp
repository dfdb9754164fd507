#include "server/model/Statement.h"

using namespace tlsp;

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

Range Statement::getHeadRange() const {
  if (!opName.empty())
    return getOpNameRange();
  return Range{0, names.empty() ? 0 : names[0].range.end}.shifted(getBegin());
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
