#include "server/lint/mistakes/Mistake.h"
#include "dialect/ir/Foreign.h"
#include "server/edit/Trivia.h"
#include "server/model/link/StandInTypes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp {

std::string RepairSite::makeName(Statement &place, StringRef stem) {
  Statement *scope = &place;
  while (scope->parent &&
         !(scope != &place && scope->prototype &&
           scope->op->hasTrait<OpTrait::IsIsolatedFromAbove>()))
    scope = scope->getParent();
  auto [entry, isNew] = names.try_emplace(scope);
  Names &known = entry->second;
  if (isNew)
    scope->walk([&](Statement &statement) {
      for (const Name &name : statement.names)
        if (name.kind == Name::Kind::Value && name.role != Name::Role::Use)
          known.taken.insert(name.id);
    });
  for (unsigned &count = known.counts[stem];; ++count) {
    std::string name =
        ("%" + stem).str() + (count ? "_" + std::to_string(count) : "");
    if (!document.lookup(place, name) &&
        known.taken.insert(getNameId(name)).second)
      return name;
  }
}

std::string Mistake::write(Type type, Statement *place) {
  return site.aliases.shorten(spell(type), type, place ? *place : statement);
}

std::string Mistake::makeName(StringRef role, StringRef value) {
  if (value.empty() && !statement.names.empty() &&
      statement.names[0].role == Name::Role::Result)
    value = NameRef{&statement, &statement.names[0]}.getRange().in(text);
  value = value.substr(1).split('#').first;
  // A name that starts with a digit has only digits.
  bool isNumbered = value.empty() || llvm::isDigit(value[0]);
  return site.makeName(statement,
                       isNumbered ? role.str() : (value + "_" + role).str());
}

TextEdit Mistake::insertBefore(ArrayRef<std::string> lines) const {
  Offset at = statement.getBegin();
  std::string separator = " ", inserted;
  if (startsLine(text, at)) {
    separator = (getLineBreak(text) + getIndent(text, at)).str();
    Range comments =
        findLeadingComments(text, at, statement.parent->getRange().begin);
    if (pointsDown(comments.in(text)))
      at = comments.begin;
  }
  for (const std::string &line : lines)
    inserted += line + separator;
  return {{at, at}, inserted};
}

TextEdit Mistake::insertAfter(StringRef line) const {
  Range range = statement.getRange();
  if (!endsLine(text, findTrailingComment(text, range.end).end))
    return {{range.end, range.end}, (" " + line).str()};
  Offset at = findEndOfRemarks(text, range.end);
  return {{at, at},
          (getLineBreak(text) + getIndent(text, range.begin) + line).str()};
}

SmallVector<Type> Mistake::findDemandedTypes() const {
  constexpr size_t maxTypes = 3;
  SmallVector<Type> types;
  if (statement.op && statement.op->getNumResults())
    for (OpOperand &use : statement.op->getResult(0).getUses())
      if (Type type = getDemandedType(use);
          type && types.size() < maxTypes && !llvm::is_contained(types, type))
        types.push_back(type);
  // The order of uses depends on the edits so far.
  llvm::sort(types, [](Type a, Type b) { return spell(a) < spell(b); });
  return types;
}

} // namespace tlsp
