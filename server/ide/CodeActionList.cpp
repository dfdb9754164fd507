#include "server/ide/CodeActionList.h"
#include "dialect/canonicalize/Canonicalizer.h"
#include "server/analysis/Losses.h"
#include "server/analysis/Replay.h"
#include "server/analysis/ReportCache.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/UnitFacts.h"
#include "server/ide/lit/FileCheck.h"
#include "server/ide/specialize/CarryType.h"
#include "server/ide/specialize/SizeChoices.h"
#include "server/lint/mistakes/Repairs.h"
#include "server/lint/rules/shared/PublicSignature.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using mlir::Operation;

namespace tlsp {
namespace {

/// For a large selection there is fix-all.
constexpr size_t maxFindings = 50;
/// A recipe goes to the editor and back. With more targets it leaves them out.
constexpr size_t maxTargets = 1000;

/// The findings of a unit that start in `range`.
ArrayRef<Finding> getFindingsIn(const ReportCache::Entry &entry, Range range) {
  ArrayRef<Finding> all = entry.report->findings;
  auto findFrom = [&](Offset offset) {
    return partition_point(all, [&](const Finding &finding) {
      return entry.range.begin + finding.range.begin < offset;
    });
  };
  return {findFrom(range.begin), findFrom(range.end + 1)};
}

/// Whether its report shows that canonicalization changes an op in `range`.
bool changes(const ReportCache::Entry &entry, Range range) {
  if (!entry.report)
    return true;
  const UnitReport &report = *entry.report;
  if (range.contains(entry.range) && report.opsBefore != report.opsAfter)
    return true;
  auto fact = partition_point(report.facts, [&](const ValueFact &fact) {
    return entry.range.begin + fact.definition < range.begin;
  });
  for (; fact != report.facts.end() &&
         entry.range.begin + fact->definition < range.end;
       ++fact)
    if (fact->erased || !fact->after.empty() || !fact->replacement.empty())
      return true;
  return any_of(getFindingsIn(entry, range), [](const Finding &finding) {
    return !finding.fixes.empty() && finding.fixes[0].kind == Fix::Kind::Replay;
  });
}

bool hasFix(const Finding &finding) { return !finding.fixes.empty(); }

/// A cast folds by the rewrites of its users.
SmallVector<Operation *> getRoots(Operation *op) {
  constexpr size_t maxRoots = 8;
  SmallVector<Operation *> roots{op};
  if (isCast(op) && !op->getResult(0).hasNUsesOrMore(maxRoots))
    for (Operation *user : op->getUsers())
      if (user->getNumRegions() == 0 && Document::getStatement(user) &&
          !is_contained(roots, user))
        roots.push_back(user);
  return roots;
}

/// The steps that could each be the first to change the statement's op.
std::vector<Step> findFirstSteps(Linter &linter, Statement &unit,
                                 Statement &statement) {
  constexpr size_t maxRewrites = 12, maxSize = 16 << 10;
  if (statement.range.size() > maxSize || &statement == &unit)
    return {};
  SoundView view(linter.document, unit);
  Operation *op = statement.op;
  SmallVector<Operation *> roots = getRoots(op);
  std::vector<Rewrite> tried;
  std::vector<Step> found;
  CanonicalizeOptions options{
      .focus = roots, .tidy = false, .hoistConstants = false};
  options.allow = [&](const Rewrite &rewrite) {
    return rewrite.kind != RewriteKind::MergeConstant &&
           is_contained(roots, rewrite.origin) && !is_contained(tried, rewrite);
  };
  while (tried.size() < maxRewrites) {
    auto run = expectedToOptional(linter.trace(unit, options));
    if (!run || run->steps.empty())
      break;
    const Step &first = run->steps.front();
    tried.push_back(first.rewrite);
    if (first.rewrite.origin == op ||
        any_of(first.casts, [&](auto &fold) { return fold.cast == op; }))
      found.push_back(first);
  }
  return found;
}

class Lister : ActionQuery {
public:
  explicit Lister(const ActionQuery &query) : ActionQuery(query) {}

  std::vector<Action> list() && {
    if (wants(kinds::quickFix))
      addQuickFixes();
    if (wants(kinds::oneRewrite))
      addSizeChoices();
    if (wants(kinds::rewrite))
      addCanonicalizations();
    if (wants(kinds::explain) || wants(kinds::fileCheck))
      addOpActions();
    addFileActions();
    return std::move(actions);
  }

private:
  bool wants(StringRef kind) const;
  bool changesIn(Range part) const;
  Statement *findOpAtCursor() const;
  void addQuickFixes();
  void addFixesOf(Finding finding, bool isShown);
  void addSizeChoices();
  void addCanonicalizations();
  void addCanonicalization(StringRef scope, const Twine &subject, Range part);
  void addOpActions();
  void addRewrites(Statement &unit, Statement &statement);
  void addChecks(Statement &function);
  void addFileActions();

  std::vector<Action> actions;
};

bool Lister::wants(StringRef kind) const {
  return only.empty() || any_of(only, [&](StringRef prefix) {
           StringRef rest = kind;
           return rest.consume_front(prefix) &&
                  (prefix.empty() || rest.empty() || rest.front() == '.');
         });
}

/// An editor that asks for a kind by name wants to try it, whatever we expect.
bool Lister::changesIn(Range part) const {
  if (only.empty() && linter.compiler.isOn())
    return linter.compiler.changesIn(part);
  return !only.empty() || any_of(reports.getTouching(part),
                                 [&](const ReportCache::Entry &entry) {
                                   return changes(entry, part);
                                 });
}

/// In the indentation or a trailing comment, the op of that line.
Statement *Lister::findOpAtCursor() const {
  Range line = lines.getLineRange(lines.getLine(range.begin));
  Offset first = line.end - line.in(lines.getText()).ltrim().size();
  Statement *atCursor = &linter.document.getStatementAt(range.begin);
  Statement *atFirst = &linter.document.getStatementAt(first);
  Statement *found =
      atCursor->getRange().contains(atFirst->getRange()) ? atFirst : atCursor;
  return found->kind == Statement::Kind::Op ? found : nullptr;
}

void Lister::addQuickFixes() {
  Range near = lines.widenToLines(range);
  // On a later line of an op, its findings are still at hand.
  Statement *op = findOpAtCursor();
  if (op && op->bodies.empty())
    near.begin = std::min(near.begin, op->getBegin());

  std::vector<Finding> found;
  for (const Finding &finding : firstWave)
    if (finding.range.touches(near) && found.size() < maxFindings)
      found.push_back(finding);
  addRepairs(linter, found, RepairGoal::Offer);
  for (const ReportCache::Entry &entry : reports.getTouching(near)) {
    if (!entry.report || found.size() >= maxFindings)
      continue;
    UnitReport part;
    part.findings = getFindingsIn(entry, near).take_front(maxFindings);
    append_range(found, linter.place(part, entry.range.begin));
  }
  // Those under the cursor come first.
  sort(found, [&](const Finding &left, const Finding &right) {
    return std::tuple(!left.range.touches(range), left.range, left.severity) <
           std::tuple(!right.range.touches(range), right.range, right.severity);
  });
  for (Finding &finding : found)
    addFixesOf(std::move(finding), /*isShown=*/true);
  if (auto action =
          op ? findSignatureAction(linter.document, *op) : std::nullopt)
    addFixesOf(std::move(*action), /*isShown=*/false);
}

void Lister::addFixesOf(Finding finding, bool isShown) {
  if (finding.rule->subject == Subject::Failure && !finding.notes.empty())
    actions.push_back({"Open a file that reproduces this fault",
                       kinds::quickFix,
                       {Recipe::Kind::ShowReproducer, finding.range},
                       /*scope=*/"",
                       finding});
  std::vector<Fix> fixes = std::exchange(finding.fixes, {});
  for (Fix &fix : fixes) {
    Finding alone{finding.rule, finding.severity, finding.range};
    alone.fixes = {fix};
    if (fix.targets.size() > maxTargets)
      alone.fixes.front().targets.clear();
    actions.push_back({fix.title,
                       kinds::quickFix,
                       {Recipe::Kind::Fix, {}, std::move(alone)},
                       /*scope=*/"",
                       isShown ? std::optional(finding) : std::nullopt,
                       &fix == &fixes.front() && fix.safe && fix.automatic});
  }
  if (finding.severity == Severity::Error &&
      isStaleUse(linter.document, finding.range.begin))
    actions.push_back({"Carry the new type through",
                       kinds::quickFix,
                       {Recipe::Kind::CarryType, finding.range},
                       /*scope=*/"",
                       finding});
}

void Lister::addSizeChoices() {
  for (auto &[title, name, function] : findSizeChoices(linter, range.begin))
    actions.push_back({title,
                       kinds::oneRewrite,
                       {.kind = Recipe::Kind::SetSize,
                        .range = {function, function},
                        .input = name}});
}

void Lister::addCanonicalizations() {
  // A selection that ends at the start of a line has none of that line.
  Offset last = std::max(range.begin + 1, range.end) - 1;
  Range selected = toWholeLines(lines.getText(), {range.begin, last});
  ArrayRef<ReportCache::Entry> units = reports.getTouching(selected);
  while (!units.empty() && units.back().range.begin >= selected.end)
    units = units.drop_back();
  if (units.empty())
    return;
  // A diagnostic's range, or a word, is a way to point at an op, unless that
  // would take in a body that is not selected.
  Statement *op = findOpAtCursor();
  bool pointsAtOp =
      range.empty() ||
      (lines.getLine(range.begin) == lines.getLine(range.end) &&
       (!op || op->bodies.empty() || selected.contains(op->getRange()) ||
        range == op->getOpNameRange()));
  if (!pointsAtOp)
    addCanonicalization("selection", "the selection", selected);
  else if (op && op != units.front().unit &&
           units.front().range.contains(op->getRange()))
    addCanonicalization("op", linter.document.getFullOpName(*op),
                        op->getRange());
  addCanonicalization("function",
                      units.size() == 1 ? "the function"
                                        : count(units.size(), "function"),
                      {units.front().range.begin, units.back().range.end});
}

void Lister::addCanonicalization(StringRef scope, const Twine &subject,
                                 Range part) {
  if (changesIn(part))
    actions.push_back({("Apply canonicalization to " + subject).str(),
                       kinds::rewrite,
                       {Recipe::Kind::Canonicalize, part},
                       scope});
}

void Lister::addOpActions() {
  Statement *statement = findOpOnLine(linter.document, range.begin);
  if (!statement || !statement->op)
    return;
  Statement *unit = findUnit(linter.document, statement->getBegin());
  if (unit && statement->state == Statement::State::Parsed)
    addRewrites(*unit, *statement);
  Statement *function = findFunction(linter.document, *statement);
  if (function && wants(kinds::fileCheck))
    addChecks(*function);
}

void Lister::addRewrites(Statement &unit, Statement &statement) {
  std::vector<Step> steps = findFirstSteps(linter, unit, statement);
  if (!steps.empty() && wants(kinds::explain))
    actions.push_back({"Explain the canonicalization of " +
                           describe(linter.document, statement),
                       kinds::explain,
                       {Recipe::Kind::ShowTrace, statement.getRange()}});
  // "Apply canonicalization" is the action for a single one.
  if (steps.size() < 2 || !wants(kinds::oneRewrite))
    return;
  for (const Step &step : steps) {
    const Rewrite &rewrite = step.rewrite;
    Part part = step.whyNotChecked.empty() ? Part::Goal : Part::LossyGoal;
    Statement &root = *Document::getStatement(rewrite.origin);
    Fix fix{.kind = Fix::Kind::Replay, .targets = {describe(rewrite, part)}};
    actions.push_back({formatv("Apply only {0} to {1}{2}", rewrite.name,
                               describe(linter.document, root),
                               describeUnchecked(step.whyNotChecked)),
                       kinds::oneRewrite,
                       {Recipe::Kind::Fix,
                        {},
                        {.range = root.getOpNameRange(), .fixes = {fix}}}});
  }
}

void Lister::addChecks(Statement &function) {
  std::vector<std::string> prefixes;
  for (auto [index, line] : enumerate(readRunLines(linter))) {
    if (!canWriteChecks(line) || is_contained(prefixes, line.checkPrefix))
      continue;
    prefixes.push_back(line.checkPrefix);
    actions.push_back(
        {formatv("Write or refresh the FileCheck lines ({0}) of {1}",
                 line.checkPrefix, describe(linter.document, function)),
         kinds::fileCheck,
         {Recipe::Kind::WriteChecks, function.getRange(), {}, index}});
  }
}

void Lister::addFileActions() {
  if (wants(kinds::canonicalize) &&
      changesIn({0, Offset(lines.getText().size())}))
    actions.push_back({"Apply canonicalization to the file",
                       kinds::canonicalize,
                       {Recipe::Kind::CanonicalizeFile},
                       "file"});
  bool mayFix =
      !only.empty() || any_of(firstWave, hasFix) ||
      any_of(firstWave, wantsRepair) ||
      any_of(reports.getAll(), [](const ReportCache::Entry &entry) {
        return !entry.report || any_of(entry.report->findings, hasFix);
      });
  if (wants(kinds::fixAll) && mayFix)
    actions.push_back(
        {"Apply all safe fixes", kinds::fixAll, {Recipe::Kind::FixAll}});
}

Expected<Rewritten> toRewritten(Expected<std::vector<TextEdit>> edits) {
  if (!edits)
    return edits.takeError();
  return Rewritten{std::move(*edits)};
}

/// Finds the targets again if the recipe has left them out.
Expected<std::vector<TextEdit>> computeFixOf(Linter &linter,
                                             const Finding &finding) {
  const Fix &fix = finding.fixes.front();
  Statement *unit = linter.getUnitAt(finding.range.begin);
  if (fix.kind == Fix::Kind::Text || fix.kind == Fix::Kind::Compiler ||
      !fix.targets.empty() || !unit)
    return computeFix(linter, finding, fix);
  for (Finding &full : linter.place(linter.analyze(*unit), unit->getBegin()))
    if (full.rule == finding.rule && full.range == finding.range)
      for (const Fix &each : full.fixes)
        if (each.title == fix.title)
          return computeFix(linter, full, each);
  return createStringError("this action is not for the present text");
}

} // namespace

std::vector<Action> listActions(const ActionQuery &query) {
  return Lister(query).list();
}

Expected<Rewritten> computeAction(Linter &linter, const Recipe &recipe) {
  const auto &[kind, range, finding, runLine, input] = recipe;
  if (kind == Recipe::Kind::Fix && !finding.fixes.empty())
    return toRewritten(computeFixOf(linter, finding));
  if (kind == Recipe::Kind::CarryType)
    return carryNewTypes(linter, range.begin);
  if (kind == Recipe::Kind::FixAll)
    return fixAll(linter);
  if (kind == Recipe::Kind::Canonicalize)
    return canonicalize(linter, range);
  if (kind == Recipe::Kind::CanonicalizeFile)
    return canonicalize(linter);
  if (kind == Recipe::Kind::WriteChecks &&
      range.begin < linter.document.getText().size()) {
    Statement &function = linter.document.getStatementAt(range.begin);
    std::vector<RunLine> lines = readRunLines(linter);
    if (runLine < lines.size() && isFunction(linter.document, function))
      return toRewritten(writeChecks(linter, function, lines[runLine]));
  }
  return createStringError("this action is not for the present text");
}

} // namespace tlsp
