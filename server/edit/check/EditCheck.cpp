// Reads the edited text afresh, and trusts nothing that the builder worked out.
// Then MLIR and a check on tokens have the last word.

#include "server/edit/check/EditCheck.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/StandIn.h"
#include "server/edit/EditBuilder.h"
#include "server/edit/Originals.h"
#include "server/edit/TextExcerpt.h"
#include "server/edit/Trivia.h"
#include "server/edit/ValueSpelling.h"
#include "server/edit/check/Bystanders.h"
#include "server/edit/check/MlirCheck.h"
#include "server/edit/check/TokenCheck.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// Compares a draft with the IR of the edited text. Constants count by their
/// values wherever they stand, and regions without text not at all.
class Comparison {
public:
  Comparison(const Document &before, const Document &after,
             const OffsetMap &offsets, const Draft &draft, bool isShared)
      : before(before), after(after), offsets(offsets), draft(draft),
        isShared(isShared) {}

  /// The first op of the draft that the text does not say; null if none.
  Operation *findMismatch(Operation *read) {
    Operation *root = draft.getRoot();
    if (!isAlike(root, read) || !pair(root, read))
      return mismatch ? mismatch : root;
    for (auto [op, other] : pairs)
      if (!usesTheSame(op, other))
        return op;
    return nullptr;
  }

private:
  /// The types that a stand-in gives are guessed from its users.
  static bool isAlike(Operation *op, Operation *read) {
    if (isStandIn(op))
      return isStandIn(read) &&
             op->getNumOperands() == read->getNumOperands() &&
             op->getNumResults() == read->getNumResults();
    return haveSameHead(op, read);
  }

  bool pair(Operation *op, Operation *read);
  bool pair(Block &block, Block &read);
  bool isLeftOut(Operation *read);
  bool isSameValue(Value value, Value read) const;
  bool usesTheSame(Operation *op, Operation *read) const;

  const Document &before, &after;
  const OffsetMap &offsets;
  const Draft &draft;
  /// Whether the edits of other drafts are in the same ops.
  bool isShared;
  std::vector<std::pair<Operation *, Operation *>> pairs;
  DenseMap<Value, Value> values;
  DenseMap<Block *, Block *> blocks;
  DenseSet<Operation *> copied;
  Operation *mismatch = nullptr;
};
} // namespace

bool Comparison::pair(Operation *op, Operation *read) {
  pairs.emplace_back(op, read);
  for (auto [result, other] : llvm::zip(op->getResults(), read->getResults()))
    values[result] = other;
  Statement *statement = Document::getStatement(read);
  for (auto [region, other] : llvm::zip(op->getRegions(), read->getRegions())) {
    if (!statement || !findBody(*statement, other.getRegionNumber())) {
      if (region.empty() != other.empty())
        return false;
    } else if (!matchAll(region, other,
                         [&](Block &a, Block &b) { return pair(a, b); })) {
      return false;
    }
  }
  return true;
}

/// Whether this is a statement of the old text that an excerpt did not copy.
bool Comparison::isLeftOut(Operation *read) {
  if (copied.empty())
    forEachCopied(draft, [&](Operation *op) { copied.insert(op); });
  Statement *statement = Document::getStatement(read);
  std::optional<Offset> old =
      statement ? offsets.toOld(statement->getBegin()) : std::nullopt;
  return old ? !copied.contains(before.getStatementAt(*old).op)
             : statement && standsForRest(*statement);
}

bool Comparison::pair(Block &block, Block &read) {
  if (block.getNumArguments() != read.getNumArguments())
    return false;
  blocks[&block] = &read;
  for (auto [argument, other] :
       llvm::zip(block.getArguments(), read.getArguments())) {
    if (argument.getType() != other.getType() && !after.isTypeGuessed(other))
      return false;
    values[argument] = other;
  }
  bool isPart = false;
  auto next = read.begin();
  auto skipTo = [&](Operation *op) {
    for (; next != read.end(); ++next)
      if (!isConstant(&*next) && !(isPart && isLeftOut(&*next)) &&
          !(isShared && (!op || !isAlike(op, &*next))))
        return;
  };
  for (Operation &op : block) {
    isPart |= draft.isScaffolding(&op);
    if (isConstant(&op) || draft.isScaffolding(&op))
      continue;
    skipTo(&op);
    if (next == read.end() || !isAlike(&op, &*next) || !pair(&op, &*next)) {
      mismatch = mismatch ? mismatch : &op;
      return false;
    }
    ++next;
  }
  skipTo(nullptr);
  return next == read.end();
}

bool Comparison::isSameValue(Value value, Value read) const {
  if (Value known = values.lookup(value))
    return known == read;
  Operation *op = value.getDefiningOp(), *other = read.getDefiningOp();
  if (op && isConstant(op))
    return other && haveSameHead(op, other);
  return getWrittenSpelling(before, draft.getPredecessor(value)) ==
         getWrittenSpelling(after, read);
}

bool Comparison::usesTheSame(Operation *op, Operation *read) const {
  return matchAll(op->getOperands(), read->getOperands(),
                  [&](Value a, Value b) { return isSameValue(a, b); }) &&
         matchAll(op->getSuccessors(), read->getSuccessors(),
                  [&](Block *a, Block *b) { return blocks.lookup(a) == b; });
}

static llvm::Error checkComments(StringRef before, StringRef after) {
  auto collect = [](StringRef text) {
    std::vector<StringRef> comments;
    forEachComment(text, {0, Offset(text.size())}, [&](tlsp::Range comment) {
      comments.push_back(comment.in(text).rtrim());
    });
    llvm::sort(comments);
    return comments;
  };
  if (collect(before) == collect(after))
    return llvm::Error::success();
  return llvm::createStringError("the edits would not keep every comment");
}

static llvm::Error checkProblems(const Document &before, const Document &after,
                                 const OffsetMap &offsets) {
  std::vector<Problem> problems = after.getProblems();
  if (problems.empty())
    return llvm::Error::success();
  // A statement with an error is a stand-in: it may move, or have an operand
  // renamed, so it is known by either its place or its message.
  DenseSet<Offset> places;
  llvm::StringMap<int> messages;
  for (const Problem &problem : before.getProblems()) {
    places.insert(offsets.toNew(problem.range.begin));
    ++messages[problem.message];
  }
  for (const Problem &problem : problems)
    if (--messages[problem.message] < 0 &&
        !places.contains(problem.range.begin))
      return llvm::createStringError("the edits would cause an error: " +
                                     problem.message);
  return llvm::Error::success();
}

static Statement &getRoot(const Draft &draft) {
  return *Document::getStatement(draft.getOriginalRoot());
}

/// The statement of the edited text that `root` has become.
static Statement *findRoot(Statement &root, const Document &after,
                           const OffsetMap &offsets) {
  if (!root.parent)
    return &after
                .getStatementAt(offsets.toNew(root.bodies[0]->getRange().begin))
                .getSection();
  Statement &found = after.getStatementAt(offsets.toNew(root.getBegin()));
  return found.kind == Statement::Kind::Op ? &found : nullptr;
}

static llvm::Error checkDrafts(const Document &before, Document &after,
                               const OffsetMap &offsets,
                               ArrayRef<const Draft *> drafts) {
  DenseMap<const Statement *, unsigned> draftsAt, draftsWithin;
  for (const Draft *draft : drafts) {
    ++draftsAt[&getRoot(*draft)];
    for (Statement *at = &getRoot(*draft); at; at = at->getParent())
      ++draftsWithin[at];
  }
  for (const Draft *draft : drafts) {
    Statement &root = getRoot(*draft);
    bool isShared = draftsWithin[&root] > 1;
    for (Statement *at = root.getParent(); at; at = at->getParent())
      isShared |= draftsAt.contains(at);
    Operation *mismatch = draft->getRoot();
    Statement *read = findRoot(root, after, offsets);
    auto compareUnder = [&](Statement &scope) {
      SoundView view(after, scope);
      mismatch = Comparison(before, after, offsets, *draft, isShared)
                     .findMismatch(read->op);
    };
    if (read)
      compareUnder(*read);
    // A wider view also swaps the users of a symbol that does not verify.
    if (read && mismatch)
      compareUnder(read->getSection());
    if (mismatch)
      return llvm::createStringError(
          "the edited text would not hold the rewritten " +
          mismatch->getName().getStringRef());
  }
  return llvm::Error::success();
}

llvm::Error tlsp::checkReading(const Document &before, StringRef oldText,
                               Document &after, const OffsetMap &offsets,
                               ArrayRef<const Draft *> drafts) {
  if (llvm::Error error = checkComments(oldText, after.getText()))
    return error;
  if (llvm::Error error = checkProblems(before, after, offsets))
    return error;
  return checkDrafts(before, after, offsets, drafts);
}

/// The sections from the first to the last that an edit or a draft is in.
static tlsp::Range findTouchedSections(const Document &document,
                                       ArrayRef<TextEdit> edits,
                                       ArrayRef<const Draft *> drafts) {
  tlsp::Range touched{Offset(document.getText().size()), 0};
  auto add = [&](Statement &statement) {
    tlsp::Range section = statement.getSection().getRange();
    // A tool's output is known as such by the dump before it.
    if (section.begin && statement.getSection().bodies[0]->range.begin == 0)
      section.begin =
          document.getStatementAt(section.begin - 1).getSection().getBegin();
    touched = {std::min(touched.begin, section.begin),
               std::max(touched.end, section.end)};
  };
  for (const Draft *draft : drafts)
    add(getRoot(*draft));
  if (!edits.empty()) {
    add(document.getStatementAt(edits.front().range.begin));
    add(document.getStatementAt(edits.back().range.end));
  }
  return {std::min(touched.begin, touched.end), touched.end};
}

static llvm::Error readAgain(Document &document, ArrayRef<TextEdit> edits,
                             ArrayRef<const Draft *> drafts) {
  StringRef text = document.getText();
  Offset done = 0;
  for (const TextEdit &edit : edits) {
    if (edit.range.begin < done || edit.range.end < edit.range.begin ||
        edit.range.end > text.size())
      return llvm::createStringError("the edits overlap");
    done = edit.range.end;
  }
  tlsp::Range touched = findTouchedSections(document, edits, drafts);
  auto read = [&](StringRef oldText, ArrayRef<TextEdit> changes) {
    std::string edited = applyEdits(text, touched, changes);
    Document after(document.getWorkspace(), edited, document.getSplitRule());
    return checkReading(document, oldText, after,
                        OffsetMap(changes, touched.begin), drafts);
  };
  std::vector<TextEdit> cuts = cutBystanders(
      document, touched, edits, llvm::map_to_vector(drafts, [](auto *draft) {
        return &getRoot(*draft);
      }));
  // A cut may itself cause an error, so only the whole text can refuse.
  if (!cuts.empty() && !llvm::errorToBool(read(applyEdits(text, touched, cuts),
                                               mergeEdits(cuts, edits))))
    return llvm::Error::success();
  return read(touched.in(text), edits);
}

llvm::Error tlsp::checkEdits(Document &document, ArrayRef<TextEdit> edits,
                             ArrayRef<const Draft *> drafts, Checks checks) {
  if (checks != Checks::OfText)
    if (llvm::Error error = readAgain(document, edits, drafts))
      return error;
  if (checks == Checks::OfDrafts)
    return llvm::Error::success();
  if (llvm::Error error = checkUnparsedNames(document, edits))
    return error;
  return checkWithMlir(document, edits,
                       /*mendsErrors=*/checks == Checks::All && drafts.empty());
}
