#include "server/lint/NearbyAnalysis.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "server/edit/Originals.h"
#include "server/edit/TextExcerpt.h"
#include "server/lint/Linter.h"
#include "server/lint/Rule.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

/// About a screen either way, and as much again for the patterns to look at.
constexpr unsigned linesEitherWay = 50;
constexpr size_t maxFarProducers = 64, maxFarUsers = 16;
/// Starts the names of the values that carry what was known before the edit.
constexpr StringLiteral seedPrefix = "%tlsp.seed";

Range addLines(StringRef text, Range range) {
  constexpr Offset maxBytes = 256 << 10;
  Offset least = range.begin - std::min(range.begin, maxBytes);
  Offset most = std::min<size_t>(size_t(range.end) + maxBytes, text.size());
  StringRef part = text.slice(least, most);
  range = range.shifted(-int64_t(least));
  for (unsigned line = 0; line < linesEitherWay; ++line) {
    range.begin = findLineStart(part, range.begin - (range.begin > 0));
    range.end = findLineEnd(part, range.end + (range.end < part.size()));
  }
  return range.shifted(least);
}

class NearbyAnalysis {
public:
  NearbyAnalysis(Linter &linter, const ReportCache::Entry &entry, Range lines)
      : linter(linter), document(linter.document), entry(entry), lines(lines) {}

  std::optional<UnitReport> run();

private:
  const ValueFact *recall(NameRef definition, uint32_t number = 0) const;
  bool carriesKnowledgeIn(Statement &frame) const;
  void keepUsersOfCasts(TextExcerpt &excerpt) const;
  std::string seed(NameRef definition);
  UnitReport carryBack(UnitReport report, Offset begin,
                       const OffsetMap &offsets) const;

  Linter &linter;
  Document &document;
  const ReportCache::Entry &entry;
  Range lines;
  unsigned seeds = 0;
  bool lacksKnowledge = false;
};

/// The type or constant that a value had, if no edit has come before it.
const ValueFact *NearbyAnalysis::recall(NameRef definition,
                                        uint32_t number) const {
  Offset offset = definition.getRange().begin - entry.range.begin;
  const ValueFact *fact = offset < entry.intactBytes
                              ? entry.outdated->findFact(offset, number)
                              : nullptr;
  return fact && (!fact->foldedType.empty() || !fact->constant.empty())
             ? fact
             : nullptr;
}

/// Whether more was known of one of its arguments than an excerpt would show.
bool NearbyAnalysis::carriesKnowledgeIn(Statement &frame) const {
  return llvm::any_of(frame.names, [&](Name &name) {
    return name.role == Name::Role::Argument && recall({&frame, &name});
  });
}

/// The finding and the hover of a cast speak of each use.
void NearbyAnalysis::keepUsersOfCasts(TextExcerpt &excerpt) const {
  Lexer lexer(document.getText(), lines);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
    Operation *op = token.text.contains(".cast")
                        ? document.getStatementAt(token.begin).op
                        : nullptr;
    if (!isShapeCast(op))
      continue;
    size_t count = 0;
    for (Operation *user : op->getUsers()) {
      if (++count > maxFarUsers)
        break;
      excerpt.keep(*getNearestStatement(user));
    }
  }
}

/// Defines a value from above the excerpt so that it folds as it did.
std::string NearbyAnalysis::seed(NameRef definition) {
  Range name = definition.getRange();
  if (name.begin > lines.end)
    return "";
  Type type = definition.name->value.getType();
  if (name.begin - entry.range.begin >= entry.intactBytes) {
    lacksKnowledge |= isOpen(type) || type.isIntOrIndex();
    return "";
  }
  if (definition.name->number > 1) {
    for (uint32_t number = 0; number < definition.name->number; ++number)
      lacksKnowledge |= recall(definition, number) != nullptr;
    return "";
  }
  const ValueFact *fact = recall(definition);
  if (!fact)
    return "";
  std::string source = (seedPrefix + Twine(seeds++)).str();
  StringRef target = name.in(document.getText());
  auto castTo = [&](StringRef result) {
    return defineByStandIn(source, fact->foldedType) +
           formatv("{0} = {1}.cast {2} : {3} to {4}\n", result,
                   isa<TensorType>(type) ? "tensor" : "memref", source,
                   fact->foldedType, spell(type))
               .str();
  };
  // Our shape analysis looks into such a region, and MLIR's patterns do not.
  if (fact->foldedTypeIsOurs)
    return formatv("{0} = scf.execute_region -> ({1}) no_inline {{\n"
                   "{2}scf.yield {3}.cast : {1}\n}\n",
                   target, spell(type), castTo(source + ".cast"), source);
  if (!fact->foldedType.empty())
    return castTo(target);
  lacksKnowledge |= fact->constantIsOurs;
  // Behind a cast, so that its users do not look as if they folded at once.
  return formatv("{0} = arith.constant {1}{2}\n"
                 "{3} = builtin.unrealized_conversion_cast {0} : {4} to {4}\n",
                 source, fact->constant,
                 type.isInteger(1) ? "" : " : " + spell(type), target,
                 spell(type));
}

/// From the offsets of the excerpt's unit, which starts at `begin`, to those of
/// the document's.
UnitReport NearbyAnalysis::carryBack(UnitReport report, Offset begin,
                                     const OffsetMap &offsets) const {
  auto carry = [&](Offset &offset, Range within) {
    std::optional<Offset> old = offsets.toOld(begin + offset);
    offset = old.value_or(0) - entry.range.begin;
    return old && within.contains(*old);
  };
  auto carryRange = [&](Range &range, Range within) {
    Offset size = range.size();
    bool isInside = carry(range.begin, within);
    range.end = range.begin + size;
    return isInside;
  };
  auto namesSeed = [](StringRef text) { return text.contains(seedPrefix); };
  constexpr Range anywhere{0, UINT32_MAX};
  bool hasErrors = linter.hasErrors(*entry.unit);

  UnitReport near;
  for (Finding &finding : report.findings) {
    Subject subject = finding.rule->subject;
    if (!carryRange(finding.range, lines) || namesSeed(finding.message) ||
        (hasErrors && subject == Subject::DeadOp))
      continue;
    finding.fixes.clear();
    for (Note &note : std::exchange(finding.notes, {}))
      if (carryRange(note.range, anywhere) && !namesSeed(note.message))
        finding.notes.push_back(std::move(note));
    near.findings.push_back(std::move(finding));
  }
  for (ValueFact &fact : report.facts) {
    if (!carry(fact.definition, lines))
      continue;
    for (std::string *text : {&fact.replacement, &fact.after})
      if (namesSeed(*text))
        text->clear();
    llvm::erase_if(fact.remarks, namesSeed);
    for (CastUse &use : std::exchange(fact.uses, {}))
      if (carry(use.user, anywhere))
        fact.uses.push_back(std::move(use));
    near.facts.push_back(std::move(fact));
  }
  return near;
}

std::optional<UnitReport> NearbyAnalysis::run() {
  StringRef text = document.getText();
  Offset middle = std::clamp(lines.begin + lines.size() / 2, entry.range.begin,
                             entry.range.end);
  for (Statement *frame = &document.getStatementAt(middle); frame;
       frame = frame->getParent())
    if (!lines.contains(frame->getRange()) && carriesKnowledgeIn(*frame))
      return std::nullopt;

  TextExcerpt excerpt(document, entry.unit->getSection());
  Range window = addLines(text, lines);
  excerpt.keep(Range{std::max(window.begin, entry.range.begin),
                     std::min(window.end, entry.range.end)});
  keepUsersOfCasts(excerpt);
  excerpt.keepProducers(maxFarProducers);
  std::vector<TextEdit> cuts =
      excerpt.getCuts([&](NameRef definition) { return seed(definition); });
  OffsetMap offsets(cuts, 0);
  // As in a function of many blocks, all of which an excerpt keeps.
  bool savesLittle =
      offsets.toNew(entry.range.end) - offsets.toNew(entry.range.begin) >
      entry.range.size() / 2;
  if (lacksKnowledge || savesLittle)
    return std::nullopt;

  std::string cutText = applyEdits(text, cuts);
  Document part(document.getWorkspace(), cutText, document.getSplitRule());
  Linter partLinter(part, linter.canonicalizer, linter.settings);
  Statement *unit = partLinter.getUnitAt(offsets.toNew(middle));
  if (!unit || (partLinter.hasErrors(*unit) && !linter.hasErrors(*entry.unit)))
    return std::nullopt;
  UnitReport report = partLinter.analyze(*unit, /*withFacts=*/true);
  if (!report.complete)
    return std::nullopt;
  return carryBack(std::move(report), unit->getBegin(), offsets);
}

} // namespace

Range findLinesNear(StringRef text, Offset spot) {
  return addLines(text, {spot, spot});
}

std::optional<UnitReport>
analyzeNearby(Linter &linter, const ReportCache::Entry &entry, Range lines) {
  return NearbyAnalysis(linter, entry, lines).run();
}

} // namespace tlsp
