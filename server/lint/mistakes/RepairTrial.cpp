#include "server/lint/mistakes/RepairTrial.h"
#include "mlir/IR/OpDefinition.h"
#include "server/edit/TextEdits.h"
#include "server/edit/TextExcerpt.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace tlsp {
namespace {

constexpr size_t maxUsers = 64;
/// Affine ops ask how an index was computed.
constexpr size_t maxProducers = 8;

/// The errors that start in `range`, or just behind it.
ArrayRef<Problem> getErrorsIn(const RepairSite &site, Range range) {
  auto findFrom = [&](Offset offset) {
    return llvm::partition_point(ArrayRef(site.problems), [&](auto &problem) {
      return problem.range.begin < offset;
    });
  };
  return {findFrom(range.begin), findFrom(range.end + 1)};
}

/// The text with edits, opened as a document of its own.
struct Trial {
  Trial(const RepairSite &site, std::vector<TextEdit> changes)
      : edits(std::move(changes)), offsets(edits, 0),
        text(applyEdits(site.document.getText(), edits)),
        document(site.document.getWorkspace(), text,
                 site.document.getSplitRule()) {
    for (const Problem &problem : document.getProblems()) {
      std::optional<Offset> old = offsets.toOld(problem.range.begin);
      if (old && !getErrorsIn(site, {*old, *old}).empty())
        left.insert(*old);
      else
        addsError = true;
    }
  }

  Statement &find(Statement &old) const {
    return document.getStatementAt(offsets.toNew(old.getOpNameRange().begin));
  }
  /// A statement that does not parse, for want of an alias that does not, has
  /// no error either.
  bool mends(const Mistake &mistake) const {
    Statement &edited = find(mistake.statement);
    return !addsError && !left.contains(mistake.error.begin) &&
           (edited.state != Statement::State::Broken ||
            edited.doubt != Doubt::Neighbour);
  }

  const std::vector<TextEdit> edits;
  const OffsetMap offsets;
  const std::string text;
  const Document document;
  /// Where the errors start, in the whole text, that are still there.
  DenseSet<Offset> left;
  bool addsError = false;
};

/// Those whose verdicts the repair may change.
llvm::SetVector<Statement *> findJudged(const Mistake &mistake,
                                        const Repair &repair) {
  llvm::SetVector<Statement *> judged(repair.concerns.begin(),
                                      repair.concerns.end());
  judged.insert(&mistake.statement);
  Operation *op = mistake.statement.op;
  if (!op)
    return judged;
  if (op->hasTrait<OpTrait::IsTerminator>())
    judged.insert(mistake.statement.getParent());
  for (Operation *user : op->getUsers())
    if (Statement *at = Document::getStatement(user->getLoc());
        at && judged.insert(at) && judged.size() > maxUsers)
      break;
  return judged;
}

} // namespace

std::optional<Mended> tryRepair(const Mistake &mistake, const Repair &repair) {
  const Document &document = mistake.document;
  TextExcerpt excerpt(document, mistake.statement.getSection());
  auto keep = [&](Statement *statement) {
    if (statement && statement->parent)
      excerpt.keep(*statement);
  };
  llvm::SetVector<Statement *> judged = findJudged(mistake, repair);
  for (Statement *statement : judged) {
    keep(statement);
    // Next to a stand-in, an error would be only a doubt.
    for (Name &name : statement->names)
      if (name.kind == Name::Kind::Value)
        keep(document.findDefinition({statement, &name}).statement);
  }
  for (const TextEdit &edit : repair.edits) {
    Lexer lexer(edit.text);
    for (Token token; (token = lexer.next()).kind != TokenKind::End;)
      if (token.kind == TokenKind::Value || token.kind == TokenKind::Type ||
          token.kind == TokenKind::Attribute)
        keep(document.lookup(mistake.statement, token.text).statement);
  }
  excerpt.keepProducers(maxProducers);

  std::vector<TextEdit> edits = excerpt.getCuts();
  llvm::append_range(edits, repair.edits);
  llvm::stable_sort(edits, [](auto &a, auto &b) { return a.range < b.range; });
  Trial trial(mistake.site, std::move(edits));
  if (!trial.mends(mistake))
    return std::nullopt;
  Statement &edited = trial.find(mistake.statement);
  Mended mended{{}, edited.prototype && !edited.unverified};
  for (Statement *statement : judged)
    for (const Problem &error : getErrorsIn(
             mistake.site, statement->bodies.empty()
                               ? statement->getRange()
                               : Range{statement->getBegin(),
                                       statement->bodies[0]->getRange().begin}))
      if (!trial.left.contains(error.range.begin))
        mended.errors.push_back(error.range.begin);
  return mended;
}

std::optional<DenseSet<Offset>> tryTogether(const RepairSite &site,
                                            std::vector<TextEdit> edits) {
  if (!normalizeEdits(site.document.getText(), edits))
    return std::nullopt;
  Trial trial(site, std::move(edits));
  if (trial.addsError)
    return std::nullopt;
  return std::move(trial.left);
}

} // namespace tlsp
