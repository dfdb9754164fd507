// What the key of a statement and the text that MLIR gets of it are both made
// of.

#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTPIECES_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTPIECES_H

#include "server/model/parse/Prototype.h"

namespace tlsp {

/// Text from this size on is data, and not worth copying.
constexpr size_t bulkSize = 4096;

/// Goes through the statement's own text in `range`: the text between the
/// names and bodies, each name but those inside a `loc(...)`, and each body.
template <typename OnText, typename OnName, typename OnBody>
void forEachPiece(const Statement &statement, Range range, OnText onText,
                  OnName onName, OnBody onBody) {
  Offset at = range.begin;
  unsigned nextBody = 0;
  auto advanceTo = [&](Offset offset) {
    for (; nextBody < statement.bodies.size(); ++nextBody) {
      Range body = statement.bodies[nextBody]->range;
      if (body.begin > offset)
        break;
      if (body.begin < at)
        continue;
      onText(Range{at, body.begin});
      onBody(nextBody);
      at = body.end;
    }
    onText(Range{at, offset});
  };
  const Name *first = llvm::partition_point(
      statement.names, [&](const Name &name) { return name.range.begin < at; });
  for (const Name &name : llvm::make_range(first, statement.names.end())) {
    if (name.range.end > range.end)
      break;
    if (name.range.begin < at)
      continue;
    advanceTo(name.range.begin);
    onName(name);
    at = name.range.end;
  }
  advanceTo(range.end);
}

inline uint64_t countResults(const Statement &statement) {
  uint64_t count = 0;
  for (const Name &name : statement.names)
    if (name.role == Name::Role::Result)
      count += name.number;
  return count;
}

inline mlir::Attribute getAliasValue(const Statement *alias) {
  return alias && alias->prototype ? alias->prototype->value
                                   : mlir::Attribute();
}

} // namespace tlsp

#endif
