#include "server/compiler/PrintedChunk.h"
#include "server/compiler/Acceptance.h"
#include "server/compiler/ArgumentMatch.h"
#include "server/compiler/ChunkText.h"
#include "server/edit/TextEdits.h"
#include "server/edit/plan/TokenMerge.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace tlsp {
namespace {

using Kind = Statement::Kind;
using Role = Name::Role;

SplitRule neverSplit() {
  SplitRule rule;
  rule.isGuess = false;
  rule.marker.clear();
  return rule;
}

bool isLocal(const Name &name) {
  return name.kind == Name::Kind::Value || name.kind == Name::Kind::Block;
}

unsigned countResults(Statement &statement) {
  unsigned count = 0;
  for (NameRef result : getLocalNames(statement, Role::Result))
    count += result.name->number;
  return count;
}

bool isLeaf(Statement &statement) {
  return statement.bodies.empty() && countResults(statement) == 1 &&
         getLocalNames(statement, Role::Use).empty();
}

bool isMadeOfLeaves(const Document &document, NameRef use, unsigned depth = 4) {
  NameRef definition = document.findDefinition(use);
  return depth && definition && definition.name->role == Role::Result &&
         all_of(getLocalNames(*definition.statement, Role::Use),
                [&](NameRef each) {
                  return isMadeOfLeaves(document, each, depth - 1);
                });
}

/// Without its dialect, which the text may leave out.
StringRef getShortName(const Document &document, const Statement &statement) {
  StringRef name = statement.getOpNameRange().in(document.getText()).trim('"');
  return name.substr(name.rfind('.') + 1);
}

std::vector<TextEdit> markBodies(const Statement &statement) {
  std::vector<TextEdit> marks;
  for (const auto &body : statement.bodies)
    marks.push_back(
        {{body->getRange().begin - 1, body->getRange().end + body->closed},
         bodyMark.str()});
  return marks;
}

Range getRangeFromOpName(const Statement &statement) {
  return {statement.getOpNameRange().begin, statement.getRange().end};
}

} // namespace

SmallVector<NameRef> getLocalNames(Statement &statement, Role role) {
  SmallVector<NameRef> names;
  for (Name &name : statement.names)
    if (isLocal(name) && name.role == role)
      names.push_back({&statement, &name});
  return names;
}

std::string getHead(const Document &document, const Statement &statement) {
  return applyEdits(document.getText(), getRangeFromOpName(statement),
                    markBodies(statement));
}

PrintedChunk::Stripped::Stripped(StringRef output) {
  Offset done = 0;
  for (Range location : findTrailingLocations(output)) {
    text += output.slice(done, location.begin).rtrim(' ');
    for (Offset place : findPlaces(location.in(output)))
      places.push_back({text.size(), place});
    done = location.end;
  }
  text += output.substr(done);
}

PrintedChunk::PrintedChunk(const Document &author, Statement &section,
                           StringRef output, const PrintedChunk *unchanged)
    : stripped(join(split(output, '\n'), getLineBreak(author.getText()))),
      document(author.getWorkspace(), stripped.text, neverSplit()),
      author(author), section(section),
      root(document.getSections().front()->bodies.front().get()) {
  if (root->statements.size() == 1 && !getOrigin(*root->statements.front()) &&
      getShortName(document, *root->statements.front()) == "module") {
    static Body empty;
    auto &bodies = root->statements.front()->bodies;
    root = bodies.empty() ? &empty : bodies.front().get();
  }
  std::vector<Statement *> all;
  for (const auto &top : root->statements)
    top->walk([&](Statement &each) { all.push_back(&each); });
  section.walk([&](Statement &written) {
    for (Name &name : make_filter_range(written.names, isLocal))
      takenNames.insert(name.id);
  });

  matchByPlace(all);
  if (unchanged) {
    matchConstants(all, *unchanged);
    for (Statement *user : reverse(all))
      matchByUse(*user, *unchanged);
  }
  for (Statement *printed : all)
    if (printed->kind == Kind::Label)
      matchLabel(*printed);
  for (Statement *printed : all)
    if (Statement *written = getAuthor(*printed)) {
      adoptResults(*printed, *written);
      if (unchanged && countResults(*printed) < countResults(*written))
        adoptRemainingResults(*printed, *unchanged);
      adoptArguments(*printed, *written);
    }
  for (Statement *printed : all)
    if (unchanged && printed->bodies.size() == 2 && getAuthor(*printed))
      followCondition(*printed, *unchanged);
}

ArrayRef<std::pair<Offset, Offset>>
PrintedChunk::getPlacesIn(Range range) const {
  return {lower_bound(ArrayRef(stripped.places), std::pair(range.begin, 0u)),
          lower_bound(ArrayRef(stripped.places), std::pair(range.end + 1, 0u))};
}

Statement *PrintedChunk::getOrigin(Statement &printed) const {
  if (Statement *written = getAuthor(printed))
    return written;
  Offset end = printed.getRange().end;
  for (auto [at, place] : getPlacesIn({end, end}))
    if (Statement *written = findOpAt(author, section, place))
      return written;
  return nullptr;
}

bool PrintedChunk::match(Statement &printed, Statement *written) {
  if (!written || written->kind != printed.kind || authors.contains(&printed) ||
      !counterparts.try_emplace(written, &printed).second)
    return false;
  authors[&printed] = written;
  return true;
}

/// A rewrite gives all that it makes the location of what it replaces. An op of
/// the same name has the first claim, then the last one with as many results.
void PrintedChunk::matchByPlace(ArrayRef<Statement *> all) {
  for (bool needsName : {true, false})
    for (Statement *printed : reverse(all)) {
      Offset end = printed->getRange().end;
      auto places = getPlacesIn({end, end});
      // Of several ops that became one, the last gives it its value.
      Statement *written =
          places.empty()
              ? nullptr
              : findOpAt(author, section, max_element(places)->second);
      if (written &&
          (needsName ? getShortName(author, *written) ==
                           getShortName(document, *printed)
                     : countResults(*written) &&
                           countResults(*written) == countResults(*printed)))
        match(*printed, written);
    }
}

/// A constant that is hoisted or merged loses its location.
void PrintedChunk::matchConstants(ArrayRef<Statement *> all,
                                  const PrintedChunk &unchanged) {
  StringMap<std::map<Offset, Statement *>> open;
  section.walk([&](Statement &written) {
    Statement *before = unchanged.getPrinted(written);
    if (before && !getPrinted(written) && isLeaf(*before))
      open[getHead(unchanged.document, *before)][written.getBegin()] = &written;
  });
  for (Statement *printed : all) {
    if (getAuthor(*printed) || !isLeaf(*printed))
      continue;
    Statement *around = getAuthor(*printed->getParent());
    Range scope = (around ? *around : section).getRange();
    auto &alike = open[getHead(document, *printed)];
    if (auto first = alike.lower_bound(scope.begin);
        first != alike.end() && first->first < scope.end) {
      match(*printed, first->second);
      alike.erase(first);
    }
  }
}

/// The operands that an op had, if it is still the same op with as many. One
/// that has swallowed another has the places of both, and other operands.
SmallVector<NameRef>
PrintedChunk::findOldUses(Statement &user,
                          const PrintedChunk &unchanged) const {
  Offset end = user.getRange().end;
  Statement *written = getAuthor(user);
  Statement *before = written ? unchanged.getPrinted(*written) : nullptr;
  if (!before || getPlacesIn({end, end}).size() > 1 ||
      getShortName(document, user) != getShortName(unchanged.document, *before))
    return {};
  SmallVector<NameRef> oldUses = getLocalNames(*before, Role::Use);
  if (oldUses.size() != getLocalNames(user, Role::Use).size())
    return {};
  return oldUses;
}

/// The constant that an op folded to takes its place among its user's operands.
void PrintedChunk::matchByUse(Statement &user, const PrintedChunk &unchanged) {
  SmallVector<NameRef> uses = getLocalNames(user, Role::Use),
                       oldUses = findOldUses(user, unchanged);
  // A commutative op has moved its constant to the right.
  if (oldUses.size() == 2 && isMadeOfLeaves(unchanged.document, oldUses[0]) &&
      !isMadeOfLeaves(document, uses[0]))
    std::swap(oldUses[0], oldUses[1]);
  for (auto [use, oldUse] : zip(uses, oldUses)) {
    NameRef now = document.findDefinition(use),
            old = unchanged.document.findDefinition(oldUse);
    // The name of a constant would be untrue of another.
    if (now && old && !isLeaf(*old.statement) &&
        now.name->role == Role::Result && old.name->role == Role::Result &&
        countResults(*now.statement) == 1 &&
        countResults(*old.statement) == 1 && !getOrigin(*now.statement))
      match(*now.statement, unchanged.getAuthor(*old.statement));
  }
}

/// By one of its arguments, or else by an op of its block.
void PrintedChunk::matchLabel(Statement &label) {
  Statement *owner = getAuthor(*label.getParent());
  auto claim = [&](Statement &written) {
    if (written.getParent() != owner || !owner)
      return false;
    auto above =
        ArrayRef(written.parent->statements).take_front(written.getIndex() + 1);
    auto found = find_if(reverse(above),
                         [](auto &each) { return each->kind == Kind::Label; });
    return found != above.rend() && match(label, found->get());
  };
  Range chunk = getChunk(section);
  for (auto [at, place] : getPlacesIn(label.getRange()))
    if (place < chunk.size() &&
        claim(author.getStatementAt(chunk.begin + place)))
      return;
  for (const auto &next :
       drop_begin(label.parent->statements, label.getIndex() + 1)) {
    Statement *written = getAuthor(*next);
    if (next->kind == Kind::Label || (written && claim(*written)))
      return;
  }
}

/// In another region it could meet a namesake.
bool PrintedChunk::keepsItsName(Statement &printed, const Name &written) {
  Statement *around =
      printed.parent == root ? &section : getAuthor(*printed.getParent());
  if (around == getAuthor(printed)->getParent())
    return true;
  for (Statement *outer = printed.getParent(); !around;
       outer = outer->getParent())
    around = outer->parent == root ? &section : getAuthor(*outer->getParent());
  if (!around->getRange().contains(getAuthor(printed)->getBegin()))
    return false;
  auto [counts, isNew] = definitions.try_emplace(around);
  if (isNew)
    around->walk([&](Statement &inner) {
      for (Name &name : inner.names)
        counts->second[name.id] += name.role != Role::Use;
    });
  return counts->second.lookup(written.id) == 1;
}

void PrintedChunk::adoptResults(Statement &printed, Statement &written) {
  SmallVector<NameRef> names = getLocalNames(written, Role::Result),
                       printedNames = getLocalNames(printed, Role::Result);
  if (!all_of(names,
              [&](NameRef name) { return keepsItsName(printed, *name.name); }))
    return;
  bool isSameCount = countResults(written) == countResults(printed);
  // A group that has lost a result keeps its name, with other numbers.
  if (!isSameCount && (names.size() != 1 || printedNames.size() != 1))
    return;
  SmallVector<std::string> uses;
  for (NameRef name : names) {
    unsigned count = (isSameCount ? name : printedNames.front()).name->number;
    for (unsigned number = 0; number < count; ++number)
      uses.push_back(name.getRange().in(author.getText()).str() +
                     (count > 1 ? "#" + utostr(number) : ""));
  }
  const std::string *next = uses.begin();
  for (NameRef name : printedNames) {
    spellings[name.name].assign(next, next + name.name->number);
    next += name.name->number;
  }
  if (isSameCount)
    resultLists[&printed] =
        author.getText().substr(written.getBegin(), written.opName.begin);
}

/// Of `%a, %b =` some are gone. The users tell which the others are.
void PrintedChunk::adoptRemainingResults(Statement &printed,
                                         const PrintedChunk &unchanged) {
  Statement &written = *getAuthor(printed);
  SmallVector<NameRef> group = getLocalNames(printed, Role::Result);
  if (group.size() != 1 ||
      getLocalNames(written, Role::Result).size() != countResults(written) ||
      !all_of(getLocalNames(written, Role::Result),
              [&](NameRef name) { return keepsItsName(printed, *name.name); }))
    return;
  SmallVector<std::string, 1> names(countResults(printed));
  for (NameRef use : document.findUses(group.front())) {
    size_t number = use.getRange().in(document.getText()).contains('#')
                        ? use.name->number
                        : 0;
    for (auto [each, oldUse] : zip(getLocalNames(*use.statement, Role::Use),
                                   findOldUses(*use.statement, unchanged)))
      if (each == use && number < names.size() &&
          unchanged.document.findDefinition(oldUse).statement ==
              unchanged.getPrinted(written))
        if (std::string name = unchanged.spell(oldUse);
            !is_contained(names, name))
          names[number] = name;
  }
  if (is_contained(names, ""))
    return;
  resultLists[&printed] = join(names, ", ") + " = ";
  spellings[group.front().name] = std::move(names);
}

void PrintedChunk::adoptArguments(Statement &printed, Statement &written) {
  auto places = make_second_range(getPlacesIn(printed.getRange()));
  for (Role role : {Role::Definition, Role::Argument}) {
    SmallVector<NameRef> names = getLocalNames(written, role),
                         printedNames = getLocalNames(printed, role);
    if (printed.kind != Kind::Label)
      names = matchArguments(author, names, *this, printedNames);
    else if (names.size() != printedNames.size())
      erase_if(names, [&](NameRef name) {
        return !is_contained(places,
                             name.getRange().begin - getChunk(section).begin);
      });
    for (auto [from, to] : zip(names, printedNames))
      if (from)
        spellings[to.name] = {from.getRange().in(author.getText()).str()};
  }
}

/// A while loop may pass its values on in another order. The names of its
/// results, and of its body's arguments, go with them.
void PrintedChunk::followCondition(Statement &loop,
                                   const PrintedChunk &unchanged) {
  auto &test = loop.bodies[0]->statements, &body = loop.bodies[1]->statements;
  if (test.empty() || body.empty() ||
      getShortName(document, *test.back()) != "condition")
    return;
  SmallVector<NameRef> uses = getLocalNames(*test.back(), Role::Use),
                       oldUses = findOldUses(*test.back(), unchanged),
                       arguments = getLocalNames(*body.front(), Role::Argument),
                       results = getLocalNames(loop, Role::Result);
  if (oldUses.size() != arguments.size() + 1)
    return;
  auto now = map_to_vector(drop_begin(uses),
                           [&](NameRef use) { return spell(use); }),
       old = map_to_vector(drop_begin(oldUses),
                           [&](NameRef use) { return unchanged.spell(use); });
  if (now == old || !std::ranges::is_permutation(now, old) ||
      StringSet<>(from_range, old).size() != old.size())
    return;
  auto reorder = [&](ArrayRef<std::string> names) {
    return map_to_vector<1>(now, [&](const std::string &value) {
      return names[find(old, value) - old.begin()];
    });
  };
  auto argumentNames =
      reorder(map_to_vector(arguments, [&](NameRef at) { return spell(at); }));
  for (auto [argument, name] : zip(arguments, argumentNames))
    spellings[argument.name] = {name};
  // One group keeps its name, with other numbers. Several cannot.
  size_t count = getLocalNames(*getAuthor(loop), Role::Result).size();
  if (count < 2 || results.size() != 1 || !resultLists.erase(&loop))
    return;
  if (count != now.size()) {
    spellings.erase(results.front().name);
    return;
  }
  auto &names = spellings[results.front().name];
  names = reorder(names);
  resultLists[&loop] = join(names, ", ") + " = ";
}

/// One name for each of the printer's, so that its scopes carry over.
std::string PrintedChunk::getFreshName(StringRef printed) const {
  auto [entry, isNew] = freshNames.try_emplace(printed, printed.str());
  std::string &name = entry->second;
  bool isNumber = printed.size() > 1 && isDigit(printed[1]);
  for (unsigned suffix = 0;
       isNew && !takenNames.insert(getNameId(name)).second;)
    name = isNumber ? printed.front() + utostr(nextNumber++)
                    : printed.str() + "_" + utostr(++suffix);
  return name;
}

std::string PrintedChunk::spell(NameRef name) const {
  auto [stem, digits] = name.getRange().in(document.getText()).split('#');
  NameRef definition = document.findDefinition(name);
  auto known = spellings.find(definition.name);
  if (known == spellings.end())
    return getFreshName(stem) + (digits.empty() ? "" : "#" + digits.str());
  if (name.name->role == Role::Result)
    return StringRef(known->second.front()).split('#').first.str();
  return known->second[std::min<size_t>(digits.empty() ? 0 : name.name->number,
                                        known->second.size() - 1)];
}

std::string PrintedChunk::spell(Statement &printed, Range part) const {
  std::vector<TextEdit> edits = markBodies(printed);
  for (Name &name : make_filter_range(printed.names, isLocal))
    if (NameRef each{&printed, &name}; part.contains(each.getRange()))
      edits.push_back({each.getRange(), spell(each)});
  sort(edits, [](auto &a, auto &b) { return a.range < b.range; });
  return applyEdits(document.getText(), part, getEditsIn(edits, part));
}

std::string PrintedChunk::spellResults(Statement &printed) const {
  if (auto known = resultLists.find(&printed); known != resultLists.end())
    return known->second;
  return spell(printed, {printed.getBegin(), printed.getOpNameRange().begin});
}

std::string PrintedChunk::spellHead(Statement &printed) const {
  return spell(printed, getRangeFromOpName(printed));
}

} // namespace tlsp
