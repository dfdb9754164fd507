#include "server/edit/check/ExcerptCheck.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "server/edit/Originals.h"
#include "server/edit/TextExcerpt.h"
#include "server/edit/check/EditCheck.h"
#include "server/edit/check/MlirCheck.h"
#include "server/edit/check/TokenCheck.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringSet.h"
#include <cstring>

using namespace llvm;

namespace tlsp {
namespace {

/// Reading a smaller section whole takes a few milliseconds.
constexpr Offset largeSectionBytes = 128 << 10;
/// Each name costs a search of the unit's text.
constexpr size_t maxEdits = 256, maxNames = 64;

/// The excerpt with the edits made, read afresh.
struct Reading {
  Reading(const Document &original, std::vector<TextEdit> changes)
      : changes(std::move(changes)), offsets(this->changes, 0),
        text(applyEdits(original.getText(), this->changes)),
        document(original.getWorkspace(), text, original.getSplitRule()) {}

  std::vector<TextEdit> changes;
  OffsetMap offsets;
  std::string text;
  Document document;
};

class ExcerptCheck {
public:
  ExcerptCheck(Document &document, Statement &section, ArrayRef<TextEdit> edits)
      : document(document), text(document.getText()), section(section),
        edits(edits), excerpt(document, section) {}

  bool run(const Draft &draft);

private:
  void noteEdited(Statement &statement, Range edited);
  void noteNewNames(const Reading &reading);
  void keepDefinitionsFor(const TextEdit &edit);
  void keepMentions(StringRef name, Range unit);
  std::unique_ptr<Reading> read();
  bool verifiesAsBefore(const Document &part, const OffsetMap &offsets) const;

  Document &document;
  StringRef text;
  Statement &section;
  ArrayRef<TextEdit> edits;
  TextExcerpt excerpt;
  std::vector<TextEdit> cuts;
  /// The values whose definitions change, and which the rest can see.
  StringSet<> names;
};

void ExcerptCheck::noteEdited(Statement &statement, Range edited) {
  bool isInBody = false;
  for (auto &body : statement.bodies) {
    isInBody |= body->getRange().contains(edited);
    size_t first = body->countUpTo(edited.begin);
    for (auto &inner : ArrayRef(body->statements)
                           .take_front(body->countUpTo(edited.end))
                           .drop_front(first - (first > 0)))
      if (inner->getRange().touches(edited))
        noteEdited(*inner, edited);
  }
  if (isInBody || !statement.parent)
    return;
  bool isSeen =
      excerpt.isFrame(statement) || excerpt.isFrame(*statement.getParent());
  for (Name &name : statement.names) {
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Definition)
      for (Statement *user : document.findMentions(name))
        excerpt.keep(*user);
    else if (isSeen && name.definesValue())
      names.insert(NameRef{&statement, &name}.getRange().in(text));
  }
}

/// Those that the edits write, or move out of a region, next to the rest.
void ExcerptCheck::noteNewNames(const Reading &reading) {
  auto holdsCut = [&](Statement &statement) {
    return any_of(cuts, [&](const TextEdit &cut) {
      return statement.getRange().contains(
          reading.offsets.toNew(cut.range.begin));
    });
  };
  auto isOld = [&](Range name) {
    std::optional<Offset> begin = reading.offsets.toOld(name.begin);
    NameRef old = begin ? document.getNameAt(*begin) : NameRef();
    return old && old.name->definesValue() &&
           old.getRange().in(text) == name.in(reading.text) &&
           excerpt.isFrame(*old.statement->getParent());
  };
  SmallVector<Statement *> frames(
      make_pointer_range(make_pointee_range(reading.document.getSections())));
  while (!frames.empty())
    for (auto &body : frames.pop_back_val()->bodies)
      for (auto &inner : body->statements) {
        bool isFrame = !inner->bodies.empty() && holdsCut(*inner);
        if (isFrame)
          frames.push_back(inner.get());
        for (Name &name : inner->names)
          if (Range range = NameRef{inner.get(), &name}.getRange();
              name.definesValue() && !standsForRest(*inner) &&
              (name.role == Name::Role::Result || isFrame || inner->block) &&
              !isOld(range))
            names.insert(range.in(reading.text));
      }
}

/// What its names mean already: to be used, or to clash with.
void ExcerptCheck::keepDefinitionsFor(const TextEdit &edit) {
  Statement *place = &document.getStatementAt(edit.range.begin);
  for (auto &body : place->bodies)
    if (!body->statements.empty() &&
        body->getRange().touches({edit.range.begin, edit.range.begin}))
      place = body->statements.front().get();
  std::string lines = applyEdits(text,
                                 {findLineStart(text, edit.range.begin),
                                  findLineEnd(text, edit.range.end)},
                                 edit);
  Lexer lexer(lines);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    if (token.kind >= TokenKind::Value && token.kind <= TokenKind::Type)
      if (NameRef definition = document.lookup(*place, token.text))
        excerpt.keep(*definition.statement);
}

/// By the text, so that no use rests on what the model made of it.
void ExcerptCheck::keepMentions(StringRef name, Range unit) {
  StringRef rest = unit.in(text);
  while (const void *found =
             memmem(rest.data(), rest.size(), name.data(), name.size())) {
    Offset at = static_cast<const char *>(found) - text.data();
    rest = text.slice(at + name.size(), unit.end);
    if (Lexer(text.substr(at)).next().text.split('#').first == name)
      excerpt.keep(document.getStatementAt(at));
  }
}

/// Null if the excerpt is no help.
std::unique_ptr<Reading> ExcerptCheck::read() {
  cuts = excerpt.getCuts();
  std::vector<TextEdit> changes = mergeEdits(cuts, edits);
  for (auto [first, second] : zip(changes, drop_begin(changes)))
    if (first.range.end > second.range.begin)
      return nullptr;
  if (OffsetMap(cuts, 0).toNew(text.size()) > section.range.size() / 4)
    return nullptr;
  return std::make_unique<Reading>(document, std::move(changes));
}

/// MLIR is not asked about what does not verify, so cutting must not cause
/// that.
bool ExcerptCheck::verifiesAsBefore(const Document &part,
                                    const OffsetMap &offsets) const {
  bool isSame = true;
  for (const auto &section : part.getSections())
    section->walk([&](Statement &statement) {
      if (statement.state == Statement::State::Parsed && !statement.unverified)
        return;
      std::optional<Offset> begin = offsets.toOld(statement.getBegin());
      Statement *old = begin ? &document.getStatementAt(*begin) : nullptr;
      isSame &= old && old->state == statement.state &&
                old->unverified == statement.unverified;
    });
  return isSame;
}

bool ExcerptCheck::run(const Draft &draft) {
  SmallVector<Statement *> units;
  size_t editsInUnits = 0;
  for (Statement *unit : document.getUnits())
    if (size_t count = getEditsIn(edits, unit->getRange()).size();
        count && &unit->getSection() == &section) {
      units.push_back(unit);
      editsInUnits += count;
    }
  if (editsInUnits != edits.size())
    return false;
  forEachCopied(draft, [&](mlir::Operation *op) {
    excerpt.keep(*getNearestStatement(op));
  });
  for (const TextEdit &edit : edits) {
    excerpt.keep(edit.range);
    keepDefinitionsFor(edit);
  }
  for (const TextEdit &edit : edits)
    noteEdited(section, edit.range);
  std::unique_ptr<Reading> reading = read();
  if (!reading)
    return false;
  erase_if(units, [&](Statement *unit) { return !excerpt.isFrame(*unit); });
  if (!units.empty()) {
    noteNewNames(*reading);
    if (names.size() > maxNames)
      return false;
    for (StringRef name : names.keys())
      for (Statement *unit : units)
        keepMentions(name, unit->getRange());
    if (!(reading = read()))
      return false;
  }

  std::string cutText = applyEdits(text, cuts);
  Document part(document.getWorkspace(), cutText, document.getSplitRule());
  OffsetMap offsets(cuts, 0);
  std::vector<TextEdit> moved = edits;
  for (TextEdit &edit : moved)
    edit.range = edit.range.shifted(int64_t(offsets.toNew(edit.range.begin)) -
                                    edit.range.begin);
  return verifiesAsBefore(part, offsets) &&
         applyEdits(cutText, moved) == reading->text &&
         !errorToBool(checkReading(document, cutText, reading->document,
                                   reading->offsets, &draft)) &&
         !errorToBool(checkUnparsedNames(part, moved)) &&
         !errorToBool(checkWithMlir(part, moved, /*mendsErrors=*/false));
}

} // namespace

bool passesInExcerpt(Document &document, ArrayRef<TextEdit> edits,
                     const Draft &draft) {
  Statement &section =
      getNearestStatement(draft.getOriginalRoot())->getSection();
  return section.range.size() >= largeSectionBytes &&
         edits.size() <= maxEdits &&
         ExcerptCheck(document, section, edits).run(draft);
}

} // namespace tlsp
