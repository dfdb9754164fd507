#include "server/compiler/ChunkMerge.h"
#include "server/compiler/ChunkText.h"
#include "server/edit/TextEdits.h"
#include "server/edit/Trivia.h"
#include "server/edit/diff/Align.h"
#include "server/edit/plan/TokenMerge.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {
namespace {

using Kind = Statement::Kind;
using Lines = SmallVector<std::string, 1>;

/// If two printings differ only in the values that they use, the same change of
/// `written`, in whatever form that is.
std::optional<std::string> swapNames(StringRef written, StringRef before,
                                     StringRef after) {
  StringMap<StringRef> swaps;
  Lexer old(before), fresh(after);
  for (Token from, to; from = old.nextCode(), to = fresh.nextCode(),
                       from.kind != TokenKind::End || to.kind != from.kind;)
    if (from.kind == TokenKind::Value && to.kind == from.kind
            ? swaps.try_emplace(from.text, to.text).first->second != to.text
            : from.text != to.text)
      return std::nullopt;
  std::vector<TextEdit> edits;
  StringSet<> seen;
  Lexer lexer(written);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    if (auto swap = swaps.find(token.text); swap != swaps.end()) {
      edits.push_back({token.range(), swap->second.str()});
      seen.insert(token.text);
    }
  if (any_of(swaps, [&](const auto &swap) {
        return swap.first() != swap.second && !seen.contains(swap.first());
      }))
    return std::nullopt;
  return applyEdits(written, edits);
}

Lines getComments(StringRef text) {
  Lines comments;
  forEachComment(text, {0, Offset(text.size())}, [&](Range comment) {
    comments.push_back(comment.in(text).str());
  });
  return comments;
}

bool endsInComment(StringRef text) {
  bool ends = false;
  forEachComment(text, {0, Offset(text.size())},
                 [&](Range comment) { ends = comment.end == text.size(); });
  return ends;
}

/// The `loc(...)` that ends an op's text, with the blanks before it.
StringRef getLocation(StringRef text, const Statement &written) {
  StringRef own = written.getRange().in(text);
  for (const Name &name : written.names)
    if (name.kind == Name::Kind::Location && name.range.end == own.size())
      return own.substr(own.take_front(name.range.begin).rtrim(" \t").size());
  return "";
}

class Merger : MergeRequest {
public:
  explicit Merger(const MergeRequest &request);

  std::string writeBody(Body &written, Body &printed);

private:
  /// The rest of the chunk does not change.
  bool mayChange(Statement &written) const {
    return before.getPrinted(written) && (!isChosen || isChosen(written));
  }
  bool isSame(Statement &old, Statement &printed) const;
  bool canContinue(Statement &printed);
  bool stays(Statement &written);
  Range getMovingRange(Statement &written);
  std::string mergeHead(Statement &written, Statement &printed) const;
  SmallVector<Body *, 2> pairBodies(Statement &written,
                                    Statement &printed) const;
  std::string writeContinued(Statement &printed);
  std::string writeNew(Statement &printed, StringRef indent);
  void gatherComments(Statement &written, Lines &lines);
  TextEdit replace(Statement &written, Lines lines) const;
  TextEdit insert(Body &body, size_t index, ArrayRef<Statement *> printed);
  std::string getIndentFor(Statement &printed, Statement &neighbour) const;

  StringRef text, lineBreak;
  /// The printed statements whose text is to be written.
  DenseSet<Statement *> wanted;
  DenseMap<Statement *, bool> continues;
};

Merger::Merger(const MergeRequest &request)
    : MergeRequest(request), text(author.getText()),
      lineBreak(getLineBreak(text)) {
  SmallVector<Statement *> open;
  for (const auto &top : after.getRoot().statements)
    top->walk([&](Statement &printed) {
      Statement *origin = after.getOrigin(printed);
      if (!isChosen ||
          (origin ? isChosen(*origin) : wanted.contains(printed.getParent())))
        open.push_back(*wanted.insert(&printed).first);
    });
  // With the new values that they need.
  while (isChosen && !open.empty()) {
    Statement *user = open.pop_back_val();
    for (Name &name : user->names)
      if (NameRef definition = after.document.findDefinition({user, &name});
          definition && !after.getAuthor(*definition.statement) &&
          wanted.insert(definition.statement).second)
        open.push_back(definition.statement);
  }
}

bool Merger::isSame(Statement &old, Statement &printed) const {
  auto isSameBody = [&](const auto &left, const auto &right) {
    return std::ranges::equal(left->statements, right->statements,
                              [&](auto &a, auto &b) { return isSame(*a, *b); });
  };
  return before.spellResults(old) == after.spellResults(printed) &&
         before.spellHead(old) == after.spellHead(printed) &&
         std::ranges::equal(old.bodies, printed.bodies, isSameBody);
}

/// Whether the author's text of it can stay, or change piece by piece. It
/// cannot where the printer has other regions, as in a short form.
bool Merger::canContinue(Statement &printed) {
  auto [entry, isNew] = continues.try_emplace(&printed);
  Statement *written = after.getAuthor(printed);
  Statement *old = written ? before.getPrinted(*written) : nullptr;
  if (isNew && old)
    entry->second =
        !mayChange(*written) ||
        (written->bodies.size() == printed.bodies.size() &&
         old->bodies.size() == printed.bodies.size() &&
         // The generic form names a region's arguments in its label.
         (printed.bodies.empty() || fidelity == Fidelity::Tokens ||
          (fidelity == Fidelity::Statements &&
           text[written->getOpNameRange().begin] != '"'))) ||
        (fidelity != Fidelity::Printed && isSame(*old, printed));
  return entry->second;
}

bool Merger::stays(Statement &written) {
  Statement *printed = after.getPrinted(written);
  return printed && canContinue(*printed);
}

/// One that outlives the op around it takes its comments along.
Range Merger::getMovingRange(Statement &written) {
  Range range = written.getRange();
  Statement &owner = *written.getParent();
  if (&owner == &section || stays(owner) || !stays(written))
    return range;
  return {findLeadingComments(text, range.begin, owner.getBegin()).begin,
          findTrailingComment(text, range.end).end};
}

std::string Merger::mergeHead(Statement &written, Statement &printed) const {
  std::string own = getHead(author, written),
              old = before.spellHead(*before.getPrinted(written)),
              fresh = after.spellHead(printed);
  if (fidelity != Fidelity::Printed && old == fresh)
    return own;
  std::string location = getLocation(text, written).str();
  if (fidelity == Fidelity::Tokens) {
    if (std::optional<std::string> swapped = swapNames(own, old, fresh))
      return *swapped;
    if (own.starts_with('"') == old.starts_with('"') &&
        Lexer(old).next().text == Lexer(fresh).next().text) {
      // The location would go along with the tokens before it.
      own.resize(own.size() - location.size());
      std::string merged = applyEdits(own, mergeTokens(own, old, fresh));
      if (StringRef(merged).count(bodyMark) == printed.bodies.size())
        return merged + location;
    }
  }
  return reindent(fresh,
                  getIndent(after.document.getText(), printed.getBegin()),
                  getIndent(text, written.getBegin())) +
         location;
}

/// Puts the bodies in place of their marks.
std::string fillBodies(StringRef head, function_ref<std::string(size_t)> write,
                       size_t count) {
  std::string filled;
  for (size_t index = 0; index < count; ++index) {
    auto [front, rest] = head.split(bodyMark);
    filled += front.str() + "{" + write(index) + "}";
    head = rest;
  }
  return filled += head;
}

/// For each printed body the author's, as a rewrite may swap them.
SmallVector<Body *, 2> Merger::pairBodies(Statement &written,
                                          Statement &printed) const {
  SmallVector<Body *, 2> paired(printed.bodies.size());
  auto claim = [&](Body *&place, Body *body) {
    if (!place && body->owner == &written && !is_contained(paired, body))
      place = body;
  };
  for (auto [place, body] : zip(paired, printed.bodies))
    for (const auto &inner : reverse(body->statements))
      if (Statement *origin = after.getOrigin(*inner))
        claim(place, origin->parent);
  for (Body *&place : paired)
    for (const auto &body : written.bodies)
      claim(place, body.get());
  return paired;
}

std::string Merger::writeContinued(Statement &printed) {
  Statement &written = *after.getAuthor(printed);
  if (written.bodies.size() != printed.bodies.size() ||
      (!written.bodies.empty() && fidelity != Fidelity::Printed &&
       isSame(*before.getPrinted(written), printed)))
    return written.getRange().in(text).str();
  std::string old =
      text.substr(written.getBegin(), written.opName.begin).str() +
      getHead(author, written);
  std::string head =
      mayChange(written)
          ? after.spellResults(printed) +
                keepArgumentLocations(old, mergeHead(written, printed))
          : old;
  // The comments that stood inside it, and lost their place, go above it.
  std::string above;
  Lines kept = getComments(head);
  for (const std::string &comment : getComments(old))
    if (auto *found = find(kept, comment); found != kept.end())
      kept.erase(found);
    else
      above +=
          (comment + lineBreak + getIndent(text, written.getBegin())).str();
  SmallVector<Body *, 2> bodies = pairBodies(written, printed);
  auto write = [&](size_t index) {
    return writeBody(*bodies[index], *printed.bodies[index]);
  };
  return above + fillBodies(head, write, printed.bodies.size());
}

std::string Merger::writeNew(Statement &printed, StringRef indent) {
  Statement *written = after.getAuthor(printed);
  if (canContinue(printed)) {
    Range own = written->getRange(), all = getMovingRange(*written);
    return reindent(text.slice(all.begin, own.begin).str() +
                        writeContinued(printed) +
                        text.slice(own.end, all.end).str(),
                    getIndent(text, own.begin), indent);
  }
  auto write = [&](size_t index) {
    std::string body;
    for (const auto &inner : printed.bodies[index]->statements) {
      std::string own = indent.str() + (inner->kind == Kind::Label ? "" : "  ");
      body += (lineBreak + own + writeNew(*inner, own)).str();
    }
    return (body + lineBreak + indent).str();
  };
  std::string head =
      reindent(after.spellResults(printed) + after.spellHead(printed),
               getIndent(after.document.getText(), printed.getBegin()), indent);
  return fillBodies(head, write, printed.bodies.size()) +
         (written ? getLocation(text, *written).str() : "");
}

/// Those in a statement that goes, but for those that move with a part of it.
void Merger::gatherComments(Statement &written, Lines &lines) {
  if (stays(written))
    return;
  Offset done = written.getBegin();
  for (const auto &body : written.bodies)
    for (const auto &inner : body->statements) {
      Range moving = getMovingRange(*inner);
      lines.append(getComments(text.slice(done, moving.begin)));
      gatherComments(*inner, lines);
      done = moving.end;
    }
  lines.append(getComments(text.slice(done, written.getRange().end)));
}

TextEdit Merger::replace(Statement &written, Lines lines) const {
  Range range = written.getRange();
  std::string separator = (lineBreak + getIndent(text, range.begin)).str();
  if (!lines.empty()) {
    if (endsInComment(lines.back()) && !endsLine(text, range.end))
      lines.emplace_back(), range.end = skipBlanks(text, range.end);
    return {range, join(lines, separator)};
  }
  if (startsLine(text, range.begin) && endsLine(text, range.end))
    return {{findLineStart(text, range.begin),
             skipLineBreak(text, findLineEnd(text, range.end))}};
  return {{range.begin, skipBlanks(text, range.end)}};
}

std::string Merger::getIndentFor(Statement &printed,
                                 Statement &neighbour) const {
  StringRef indent = getIndent(text, neighbour.getBegin());
  bool isLabel = printed.kind == Kind::Label;
  if (isLabel == (neighbour.kind == Kind::Label))
    return indent.str();
  return isLabel ? indent.take_front(indent.size() - 2).str()
                 : indent.str() + "  ";
}

/// Puts statements on lines of their own, before the one at `index` and the
/// comments that lead it.
TextEdit Merger::insert(Body &body, size_t index,
                        ArrayRef<Statement *> printed) {
  Statement &neighbour = body.statements.empty()
                             ? *body.owner
                             : *body.statements[index - (index > 0)];
  Offset limit = body.getRange().end;
  if (index < body.statements.size())
    limit = body.statements[index]->getBegin();
  Offset at = index ? neighbour.getRange().end : body.getRange().begin;
  // The first comments of a chunk are its own, as RUN lines are.
  if (!index && body.owner == &section)
    at = limit;
  bool startsOwnLine = at < limit && findLineEnd(text, at) < limit;
  at = startsOwnLine ? skipLineBreak(text, findEndOfRemarks(text, at)) : at;
  TextEdit edit{{at, at}};
  for (Statement *each : printed) {
    std::string indent = getIndentFor(*each, neighbour);
    std::string line = indent + writeNew(*each, indent);
    edit.text += startsOwnLine || at == limit ? (line + lineBreak).str()
                                              : (lineBreak + line).str();
  }
  if (endsInComment(edit.text))
    edit.text += lineBreak;
  return edit;
}

std::string Merger::writeBody(Body &written, Body &printed) {
  auto findIndex = [&](Statement *statement) -> std::optional<unsigned> {
    if (statement && statement->parent == &written)
      return statement->getIndex();
    return std::nullopt;
  };
  std::vector<Match> staying;
  for (auto [index, statement] : enumerate(printed.statements))
    if (auto place = findIndex(after.getAuthor(*statement));
        place && canContinue(*statement))
      staying.push_back({unsigned(index), *place});
  staying = keepInOrder(staying);
  unsigned size = written.statements.size();
  staying.push_back({unsigned(printed.statements.size()), size});

  std::vector<TextEdit> edits;
  Match next{0, 0};
  for (Match stay : staying) {
    // Each of the others stands where its origin did, if that is in this gap.
    std::vector<SmallVector<Statement *, 1>> leading(stay.right - next.right +
                                                     1),
        replacing(leading.size());
    unsigned place = next.right;
    while (place < stay.right && written.statements[place]->kind != Kind::Op &&
           !mayChange(*written.statements[place]))
      ++place;
    auto *list = &leading[place - next.right];
    for (const auto &statement :
         ArrayRef(printed.statements).slice(next.left, stay.left - next.left)) {
      if (!wanted.contains(statement.get()))
        continue;
      Statement *outer = after.getOrigin(*statement);
      while (outer && outer->parent != &written)
        outer = outer->getParent();
      if (auto origin = findIndex(outer);
          origin && place <= *origin && *origin <= stay.right)
        list = &replacing[(place = *origin) - next.right];
      list->push_back(statement.get());
    }

    for (unsigned index = next.right; index <= stay.right; ++index) {
      if (ArrayRef<Statement *> own = leading[index - next.right]; !own.empty())
        edits.push_back(insert(written, index, own));
      if (index == size)
        break;
      Statement &old = *written.statements[index];
      Lines lines;
      if (index < stay.right && mayChange(old))
        gatherComments(old, lines);
      for (Statement *statement : replacing[index - next.right])
        lines.push_back(writeNew(*statement, getIndentFor(*statement, old)));
      if (index == stay.right)
        lines.push_back(writeContinued(*printed.statements[stay.left]));
      else if (!mayChange(old))
        lines.push_back(old.getRange().in(text).str());
      edits.push_back(replace(old, std::move(lines)));
    }
    next = {stay.left + 1, stay.right + 1};
  }
  Range range = written.getRange();
  // A line that goes may take along the place of an insertion beside it.
  Offset done = range.begin;
  for (TextEdit &edit : edits) {
    edit.range.begin = std::clamp(edit.range.begin, done, range.end);
    done = edit.range.end =
        std::clamp(edit.range.end, edit.range.begin, range.end);
  }
  return applyEdits(text, range, edits);
}

} // namespace

std::string mergeChunk(const MergeRequest &request) {
  return Merger(request).writeBody(*request.section.bodies.front(),
                                   request.after.getRoot());
}

} // namespace tlsp
