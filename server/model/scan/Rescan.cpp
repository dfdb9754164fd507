#include "server/model/scan/Rescan.h"
#include "server/model/parse/StatementReader.h"

using namespace tlsp;
using Kind = Statement::Kind;

namespace {
/// A splice whose fresh statements still belong to a scan.
struct Candidate {
  Body *body;
  size_t first, last;
  llvm::MutableArrayRef<std::unique_ptr<Statement>> fresh;

  Splice take() {
    return {body, first, last,
            Statements(std::make_move_iterator(fresh.begin()),
                       std::make_move_iterator(fresh.end()))};
  }
};
} // namespace

static bool haveSameShape(const Statement &a, const Statement &b);

static bool haveSameShape(const Body &a, const Body &b) {
  return a.closed == b.closed && a.range.size() == b.range.size() &&
         std::ranges::equal(a.statements, b.statements, [](auto &x, auto &y) {
           return x->range.begin == y->range.begin && haveSameShape(*x, *y);
         });
}

/// For two scans of the same text.
static bool haveSameShape(const Statement &a, const Statement &b) {
  return a.range.size() == b.range.size() && a.opName == b.opName &&
         a.tooDeep == b.tooDeep && !a.splitOff &&
         std::ranges::equal(a.bodies, b.bodies, [](auto &x, auto &y) {
           return x->range.begin == y->range.begin && haveSameShape(*x, *y);
         });
}

static bool shapesBlocks(const std::unique_ptr<Statement> &statement) {
  return llvm::any_of(statement->names, [](const Name &name) {
    return name.kind == Name::Kind::Block;
  });
}

/// Whether the splice may change the blocks of its body or the branches between
/// them. The body's owner is then built anew.
static bool changesBlocks(const Candidate &splice) {
  if (splice.body->owner->kind == Kind::Section)
    return false;
  llvm::ArrayRef all(splice.body->statements);
  auto removed = all.slice(splice.first, splice.last - splice.first);
  if (llvm::any_of(removed, shapesBlocks) ||
      llvm::any_of(splice.fresh, shapesBlocks))
    return true;
  // A label names the entry block only if nothing comes before it.
  if (splice.first == 0)
    return splice.last < all.size() && all[splice.last]->kind == Kind::Label;
  // A branch counts only at the end of its block.
  for (const auto &previous : llvm::reverse(all.take_front(splice.first)))
    if (previous->op || previous->block)
      return previous->op && shapesBlocks(previous);
  return false;
}

/// Drops from both ends the statements that the change has left alone.
static void trim(Candidate &splice, Change change) {
  Statements &all = splice.body->statements;
  Offset origin = splice.body->getRange().begin;
  size_t kept = 0;
  for (; splice.first < splice.last && kept < splice.fresh.size();
       ++splice.first, ++kept) {
    Statement &old = *all[splice.first], &fresh = *splice.fresh[kept];
    if (origin + old.range.end > change.begin || old.range != fresh.range ||
        !haveSameShape(old, fresh))
      break;
  }
  splice.fresh = splice.fresh.drop_front(kept);
  for (; splice.first < splice.last && !splice.fresh.empty();
       --splice.last, splice.fresh = splice.fresh.drop_back()) {
    Statement &old = *all[splice.last - 1], &fresh = *splice.fresh.back();
    if (origin + old.range.begin < change.oldEnd ||
        old.range.shifted(change.growth()) != fresh.range ||
        !haveSameShape(old, fresh))
      break;
  }
}

/// Whether an edit in a body leaves the statement's own parse as it is.
static bool standsAlone(const Statement &statement, Change change) {
  return statement.state != Statement::State::Broken ||
         statement.range.size() + std::min<int64_t>(change.growth(), 0) >
             onePieceLimit;
}

/// The one body in which two scans of a statement differ, if that is all.
static std::optional<size_t> findChangedBody(Statement &old, Statement &fresh,
                                             Change change) {
  if (old.range.begin != fresh.range.begin || old.splitOff ||
      !standsAlone(old, change) ||
      old.range.end + change.growth() != fresh.range.end ||
      old.bodies.size() != fresh.bodies.size() || old.tooDeep != fresh.tooDeep)
    return std::nullopt;
  std::optional<size_t> changed;
  for (auto [index, a, b] : llvm::enumerate(old.bodies, fresh.bodies)) {
    if (a->range.begin + (changed ? change.growth() : 0) != b->range.begin ||
        !a->closed || !b->closed)
      return std::nullopt;
    if (a->getRange().contains(Range{change.begin, change.oldEnd}) &&
        a->range.end + change.growth() == b->range.end)
      changed = index;
    else if (!haveSameShape(*a, *b))
      return std::nullopt;
  }
  return changed;
}

/// Narrows a splice as far down the tree as the two scans agree.
static Candidate narrow(Candidate splice, Change change) {
  trim(splice, change);
  if (splice.last - splice.first != 1 || splice.fresh.size() != 1)
    return splice;
  Statement &old = *splice.body->statements[splice.first];
  std::optional<size_t> index = findChangedBody(old, *splice.fresh[0], change);
  if (!index)
    return splice;
  Body &body = *old.bodies[*index];
  Candidate inner = narrow({&body, 0, body.statements.size(),
                            splice.fresh[0]->bodies[*index]->statements},
                           change);
  return changesBlocks(inner) ? splice : inner;
}

namespace {
/// Scans from the statement before a change until the old statements come back.
class Rescan {
public:
  Rescan(Document::State &state, Statement &section, Change change)
      : state(state), section(section), known(state.sectionStates[&section]),
        change(change), unclosed(known.unclosed.shifted(section.range.begin)) {}

  /// Nothing if the change reaches beyond the body.
  std::optional<Splice> tryBody(Body &body);
  /// False once only a scan of the whole section can tell.
  bool mayBeLocal() const { return known.balanced || known.isTidy; }

private:
  bool isInsideUnclosed(Offset oldOffset) const {
    return unclosed.begin < oldOffset && oldOffset < unclosed.end;
  }
  bool lacksOnlyClosingBraces(Body &body, Range range,
                              const Scanner::Result &scanned) const;
  bool noteUnclosed(Range scanned, bool isBalanced);

  Document::State &state;
  Statement &section;
  SectionState &known;
  Change change;
  /// In the old text.
  Range unclosed;
};
} // namespace

/// Whether a scan of the section would trust indentation in all that is untidy
/// here. It does in a function whose braces do not close it.
bool Rescan::lacksOnlyClosingBraces(Body &body, Range range,
                                    const Scanner::Result &scanned) const {
  if (scanned.balanced || scanned.hasStrayBrace)
    return false;
  if (!isInFunction(state.text, body) &&
      (scanned.untidy > 1 ||
       llvm::any_of(scanned.statements, [&](const auto &statement) {
         return isModule(state.text,
                         body.getRange().begin + statement->range.begin);
       })))
    return false;
  Scanner::Result byBraces =
      state.makeScanner(state.text).scan(body, body.getRange().begin, range);
  return !byBraces.balanced && !byBraces.hasStrayBrace && !byBraces.closed;
}

/// False if braces are now missing in two places.
bool Rescan::noteUnclosed(Range scanned, bool isBalanced) {
  Range old{scanned.begin, Offset(scanned.end - change.growth())};
  Range now = isBalanced ? Range() : scanned;
  if (!known.balanced && !old.contains(unclosed)) {
    if (!isBalanced || (old.begin < unclosed.end && unclosed.begin < old.end))
      return false;
    now = unclosed.shifted(unclosed.begin >= old.end ? change.growth() : 0);
  }
  known.balanced = now.empty();
  known.unclosed =
      now.empty() ? now : now.shifted(-int64_t(section.range.begin));
  return true;
}

std::optional<Splice> Rescan::tryBody(Body &body) {
  Statements &all = body.statements;
  Range range = body.getRange();
  bool isSection = body.owner == &section;
  Scanner scanner = state.makeScanner(state.text);
  if (!isSection && unclosed.contains(body.owner->getBegin()))
    return std::nullopt;

  // Where a statement ends depends on how the next one starts.
  size_t first = body.countUpTo(change.begin);
  first -= std::min<size_t>(first, 2);
  while (first > 0 && (all[first]->splitOff ||
                       isInsideUnclosed(range.begin + all[first]->range.begin)))
    --first;
  if (first == 0 && !isSection && !scanner.stillOpens(body, range.begin))
    return std::nullopt;

  size_t last = first;
  bool rejoined = false;
  auto rejoins = [&](Offset offset) {
    if (offset <= change.newEnd || isInsideUnclosed(offset - change.growth()))
      return false;
    Offset wanted = offset - change.growth() - range.begin;
    while (last < all.size() && all[last]->range.begin < wanted)
      ++last;
    return rejoined = last < all.size() && all[last]->range.begin == wanted &&
                      !all[last]->splitOff;
  };
  Offset end = range.end + change.growth();
  Range rest{range.begin + (first ? all[first]->range.begin : 0),
             Offset(section.range.end + change.growth())};
  // By braces alone, one that is not closed would take in all that follows.
  bool wasTidy = known.isTidy && !known.isDump;
  Scanner::Result scanned =
      wasTidy ? scanner.scanByIndentation(body, range.begin, rest, rejoins)
              : scanner.scan(body, range.begin, rest, rejoins);
  bool fits = rejoined || (scanned.end == end && scanned.closed != isSection);
  if (!wasTidy) {
    known.isTidy = false;
    fits &= known.balanced = scanned.balanced;
  }
  if (!fits)
    return std::nullopt;
  rest.end = scanned.end;
  if (wasTidy && (scanned.untidy || !scanned.balanced) &&
      !lacksOnlyClosingBraces(body, rest, scanned)) {
    known.isTidy = false;
    return known.balanced ? tryBody(body) : std::nullopt;
  }
  Candidate splice = narrow(
      {&body, first, rejoined ? last : all.size(), scanned.statements}, change);
  if (changesBlocks(splice))
    return std::nullopt;
  if (wasTidy && !noteUnclosed(rest, scanned.balanced)) {
    known.isTidy = false;
    return std::nullopt;
  }
  return splice.take();
}

static Body *findInnermostBody(Body &body, Change change) {
  size_t count = body.countUpTo(change.begin);
  if (count > 0 && standsAlone(*body.statements[count - 1], change))
    for (auto &inner : body.statements[count - 1]->bodies)
      if (inner->getRange().contains(Range{change.begin, change.oldEnd}))
        return findInnermostBody(*inner, change);
  return &body;
}

std::optional<Splice> tlsp::rescanAlone(Document::State &state,
                                        Statement &statement) {
  Body &body = *statement.parent;
  Statements fresh =
      state.makeScanner(state.text)
          .scan(body, body.getRange().begin, statement.getRange())
          .statements;
  size_t index = statement.getIndex();
  Candidate splice{&body, index, index + 1, fresh};
  bool isCut = index + 1 < body.statements.size() &&
               body.statements[index + 1]->splitOff;
  if (isCut || fresh.size() != 1 || !haveSameShape(statement, *fresh[0]) ||
      changesBlocks(splice))
    return std::nullopt;
  return splice.take();
}

Splice tlsp::rescan(Document::State &state, Statement &section, Change change) {
  SectionState &sectionState = state.sectionStates[&section];
  Body &top = *section.bodies[0];
  Body *body = findInnermostBody(top, change);
  for (Rescan local(state, section, change); body && local.mayBeLocal();
       body = body->owner->parent) {
    if (body == &top && sectionState.isDump)
      break;
    if (std::optional<Splice> splice = local.tryBody(*body))
      return std::move(*splice);
  }

  Range range = top.getRange();
  range.end += change.growth();
  Scanner::Result scanned = state.makeScanner(state.text)
                                .scanSection(top, range, sectionState.isDump);
  sectionState.balanced = scanned.balanced;
  sectionState.isTidy = scanned.balanced && !scanned.untidy;
  sectionState.unclosed = {};
  return narrow({&top, 0, top.statements.size(), scanned.statements}, change)
      .take();
}
