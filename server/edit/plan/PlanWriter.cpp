// A statement that moves takes the comments that belong to it along. Any other
// comment in text that goes is put on a line of its own where that text was.

#include "mlir/IR/Operation.h"
#include "server/edit/Originals.h"
#include "server/edit/TextEdits.h"
#include "server/edit/Trivia.h"
#include "server/edit/plan/Plan.h"
#include "server/syntax/Lexer.h"
#include <map>

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;
using Edits = std::vector<TextEdit>;

namespace {
/// A statement or a comment, to go on lines of its own.
struct Piece {
  /// Where it belongs in the old text.
  Offset anchor;
  std::string indent, text;
  bool isComment = false;
  bool endsInComment = false;
  bool followsBlankLine = false;
};
using Pieces = std::vector<Piece>;

class Writer {
public:
  Writer(StringRef text, const StatementPlan &root)
      : text(text), lineBreak(getLineBreak(text)) {
    findMoves(root);
    indentStep = findIndentStep(*root.item.source);
  }

  /// `indent` is that of the statement's first line.
  void writeStatement(const StatementPlan &plan, StringRef indent, Edits &out);

private:
  void findMoves(const StatementPlan &plan);
  Range findLeading(const Statement &statement) const;
  Range getExtent(const Statement &statement) const;
  StringRef findIndentStep(const Statement &root) const;
  std::string findIndent(const Body &body, const Statement *near) const;
  void rescueComments(Range range, Offset firstMove, StringRef indent,
                      Pieces &pieces) const;
  std::string join(ArrayRef<Piece> pieces) const;

  Piece render(const StatementPlan &plan, StringRef indent);
  std::string renderBody(const BodyPlan &plan, StringRef indent);
  void writeBody(const BodyPlan &plan, const Body &body, Edits &out);
  std::vector<Range> findRemovedRanges(const BodyPlan &plan) const;
  void replace(Range range, const Body &body, Pieces pieces, Edits &out) const;
  void erase(Range range, Offset limit, Edits &out) const;
  void insert(const Piece &piece, const Body &body, Edits &out) const;
  void insertAbove(Offset offset, ArrayRef<Piece> pieces, Edits &out) const;

  StringRef text;
  std::string lineBreak, indentStep;
  /// The text that moves, by where it begins.
  std::map<Offset, Range> moves;
  llvm::DenseMap<const Statement *, Range> extents;
};
} // namespace

static const Statement *findStatement(const Body &body, Offset offset) {
  size_t count = std::max<size_t>(body.countUpTo(offset), 1);
  return body.statements.empty() ? nullptr : body.statements[count - 1].get();
}

Range Writer::findLeading(const Statement &statement) const {
  return findLeadingComments(text, statement.getBegin(),
                             statement.parent->getRange().begin);
}

void Writer::findMoves(const StatementPlan &plan) {
  if (const Statement *source = plan.item.source; source && !plan.item.stays) {
    Range extent = source->getRange();
    extent.end = findTrailingComment(text, extent.end).end;
    // What stands above a constant is mostly about the ops that follow.
    Range leading = findLeading(*source);
    if (!plan.item.op || !isConstant(plan.item.op) ||
        pointsDown(leading.in(text)))
      extent.begin = leading.begin;
    moves[extent.begin] = extents[source] = extent;
  }
  for (const BodyPlan &body : plan.bodies)
    for (const StatementPlan &inner : body.statements)
      findMoves(inner);
}

Range Writer::getExtent(const Statement &statement) const {
  return extents.lookup_or(&statement, statement.getRange());
}

/// The first op of a body, if it starts a line.
static const Statement *findIndentedOp(StringRef text, const Body &body) {
  for (const auto &statement : ArrayRef(body.statements).take_front(2))
    if (statement->kind == Statement::Kind::Op &&
        startsLine(text, statement->getBegin()))
      return statement.get();
  return nullptr;
}

StringRef Writer::findIndentStep(const Statement &root) const {
  const Statement *inner =
      root.bodies.empty() ? nullptr : findIndentedOp(text, *root.bodies[0]);
  StringRef step = inner ? getIndent(text, inner->getBegin()) : "";
  if (step.consume_front(getIndent(text, root.getBegin())) && !step.empty())
    return step;
  return "  ";
}

std::string Writer::findIndent(const Body &body, const Statement *near) const {
  if (!near || near->kind != Statement::Kind::Op ||
      !startsLine(text, near->getBegin()))
    near = findIndentedOp(text, body);
  if (near)
    return getIndent(text, near->getBegin()).str();
  if (body.owner->kind == Statement::Kind::Section)
    return "";
  return getIndent(text, body.owner->getBegin()).str() + indentStep;
}

/// Passes over the text that moves from `firstMove` on.
void Writer::rescueComments(Range range, Offset firstMove, StringRef indent,
                            Pieces &pieces) const {
  while (range.begin < range.end) {
    auto move = moves.lower_bound(std::max(range.begin, firstMove));
    Range skipped = move == moves.end() || move->first >= range.end
                        ? Range{range.end, range.end}
                        : move->second;
    forEachComment(text, {range.begin, skipped.begin}, [&](Range comment) {
      pieces.push_back(
          {comment.begin, indent.str(), comment.in(text).str(), true, true});
    });
    range.begin = skipped.end;
  }
}

/// Without the first indent and the last line break.
std::string Writer::join(ArrayRef<Piece> pieces) const {
  std::string joined;
  bool wasDirective = false;
  for (const Piece &piece : pieces) {
    // A blank line keeps a stray suppression off the next op.
    if (!joined.empty() &&
        (piece.followsBlankLine || (wasDirective && !piece.isComment)))
      joined += lineBreak;
    if (!joined.empty())
      joined += lineBreak + piece.indent;
    joined += piece.text;
    wasDirective = piece.isComment && (wasDirective || pointsDown(piece.text));
  }
  return joined;
}

void Writer::writeStatement(const StatementPlan &plan, StringRef indent,
                            Edits &out) {
  Edits edits = plan.opText.edits;
  for (auto [hole, body] : llvm::zip(llvm::reverse(plan.opText.holes),
                                     llvm::reverse(plan.bodies))) {
    if (hole.body)
      writeBody(body, *hole.body, out);
    else
      edits[hole.edit].text.replace(hole.offset, 1, renderBody(body, indent));
  }
  Pieces rescued;
  if (const Statement *source = plan.item.source) {
    for (const TextEdit &edit : edits)
      rescueComments(edit.range, source->getBegin() + 1, indent, rescued);
    if (!rescued.empty()) {
      Range leading = findLeading(*source);
      insertAbove(pointsDown(leading.in(text)) ? leading.begin : leading.end,
                  rescued, out);
    }
  }
  llvm::move(edits, std::back_inserter(out));
}

Piece Writer::render(const StatementPlan &plan, StringRef indent) {
  Piece piece{plan.item.place.begin, indent.str(), ""};
  const Statement *source = plan.item.source;
  Range extent = source ? getExtent(*source) : Range();
  StringRef oldIndent = source ? getIndent(text, source->getBegin()) : indent;
  Edits edits;
  writeStatement(plan, oldIndent, edits);
  normalizeEdits(text, edits);
  if (source) {
    piece.endsInComment = extent.end > source->getRange().end;
    piece.followsBlankLine = followsBlankLine(text, extent.begin) &&
                             piece.anchor == source->getBegin();
  }
  if (!edits.empty())
    extent.begin = std::min(extent.begin, edits.front().range.begin);
  piece.text = reindent(StringRef(applyEdits(text, extent, edits)).ltrim(),
                        oldIndent, indent);
  return piece;
}

std::string Writer::renderBody(const BodyPlan &plan, StringRef indent) {
  Pieces pieces;
  for (const StatementPlan &statement : plan.statements)
    pieces.push_back(render(
        statement, indent.str() + (statement.item.op ? indentStep : "")));
  std::string lines =
      pieces.empty() ? "" : lineBreak + pieces[0].indent + join(pieces);
  return lines + lineBreak + indent.str();
}

/// Statements that share a line go as one.
std::vector<Range> Writer::findRemovedRanges(const BodyPlan &plan) const {
  std::vector<Range> ranges;
  for (const Statement *statement : plan.removed) {
    Range extent = getExtent(*statement);
    if (!ranges.empty() && skipBlanks(text, ranges.back().end) == extent.begin)
      ranges.back().end = extent.end;
    else
      ranges.push_back(extent);
  }
  return ranges;
}

void Writer::writeBody(const BodyPlan &plan, const Body &body, Edits &out) {
  if (plan.empty())
    return;
  std::vector<Range> removed = findRemovedRanges(plan);
  std::vector<Pieces> replacements(removed.size());
  for (const StatementPlan &statement : plan.statements) {
    const Item &item = statement.item;
    if (item.stays) {
      // Only edits that span lines look at the indent, and a line can be long.
      bool needsIndent =
          !statement.opText.holes.empty() || item.place.in(text).contains("//");
      writeStatement(statement,
                     needsIndent ? getIndent(text, item.place.begin) : "", out);
      continue;
    }
    const Statement *near = findStatement(body, item.place.begin);
    Piece piece = render(
        statement, item.op ? findIndent(body, near)
                           : getIndent(text, body.owner->getBegin()).str());
    if (near)
      piece.anchor =
          std::clamp(piece.anchor, near->getBegin(), near->getRange().end);
    auto range = llvm::partition_point(
        removed, [&](Range range) { return range.end < piece.anchor; });
    if (range != removed.end() && range->begin <= piece.anchor)
      replacements[range - removed.begin()].push_back(std::move(piece));
    else
      insert(piece, body, out);
  }
  for (auto [range, pieces] : llvm::zip(removed, replacements))
    replace(range, body, std::move(pieces), out);
}

void Writer::replace(Range range, const Body &body, Pieces pieces,
                     Edits &out) const {
  const Statement *near = findStatement(body, range.end - 1);
  if (range.in(text).contains("//"))
    rescueComments(range, 0, findIndent(body, near), pieces);
  if (pieces.empty())
    return erase(range, body.getRange().begin, out);
  llvm::stable_sort(pieces, [](const Piece &a, const Piece &b) {
    return a.anchor < b.anchor;
  });
  TextEdit edit{range, join(pieces)};
  if (startsLine(text, range.begin)) {
    edit.range.begin = skipBlanksBack(text, range.begin);
    edit.text.insert(0, pieces.front().indent);
  }
  const Piece &last = pieces.back();
  if (last.isComment && pointsDown(last.text))
    edit.text += lineBreak;
  if (last.endsInComment && !endsLine(text, range.end)) {
    edit.range.end = skipBlanks(text, range.end);
    edit.text += lineBreak + last.indent;
  } else if (last.endsInComment) {
    edit.range.end = skipBlanks(text, range.end);
  }
  out.push_back(std::move(edit));
}

void Writer::erase(Range range, Offset limit, Edits &out) const {
  Range blanks{skipBlanksBack(text, range.begin), skipBlanks(text, range.end)};
  Range trailing = findTrailingComment(text, range.end);
  if (!startsLine(text, range.begin))
    return out.push_back({{blanks.begin, range.end}, ""});
  // A blank line keeps a stray suppression off the next op.
  Range above = findLeadingComments(text, range.begin, limit);
  bool needsBlankLine =
      pointsDown(above.in(text)) || pointsDown(trailing.in(text));
  if (endsLine(text, range.end)) {
    Offset end = needsBlankLine ? blanks.end : skipLineBreak(text, blanks.end);
    return out.push_back({{blanks.begin, end}, ""});
  }
  if (needsBlankLine && !trailing.empty())
    return out.push_back(
        {{range.begin, trailing.end}, trailing.in(text).str() + lineBreak});
  out.push_back({{range.begin, blanks.end}, ""});
}

void Writer::insertAbove(Offset offset, ArrayRef<Piece> pieces,
                         Edits &out) const {
  const Piece &last = pieces.back();
  if (startsLine(text, offset)) {
    offset = skipBlanksBack(text, offset);
    out.push_back(
        {{offset, offset}, pieces.front().indent + join(pieces) + lineBreak});
  } else {
    out.push_back(
        {{offset, offset},
         join(pieces) + (last.endsInComment ? lineBreak + last.indent : " ")});
  }
}

void Writer::insert(const Piece &piece, const Body &body, Edits &out) const {
  const Statement *near = findStatement(body, piece.anchor);
  if (near && piece.anchor < near->getRange().end)
    return insertAbove(findLeading(*near).begin, piece, out);
  Offset at = near ? near->getRange().end : body.getRange().begin;
  if (near && !endsLine(text, at) && findTrailingComment(text, at).empty()) {
    std::string end = piece.endsInComment ? lineBreak + piece.indent : "";
    return out.push_back({{at, at}, " " + piece.text + end});
  }
  if (endsLine(text, at) || !findTrailingComment(text, at).empty())
    at = findEndOfRemarks(text, at);
  out.push_back({{at, at}, lineBreak + piece.indent + piece.text});
}

Edits tlsp::writePlan(StringRef text, const StatementPlan &plan) {
  Edits edits;
  Writer(text, plan)
      .writeStatement(plan, getIndent(text, plan.item.place.begin), edits);
  return edits;
}
