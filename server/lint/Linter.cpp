#include "dialect/rewrite/Changes.h"
#include "server/lint/Directives.h"
#include "server/lint/Engine.h"
#include "server/lint/Replay.h"
#include "server/lint/TextContext.h"
#include "server/settings/Settings.h"

using namespace llvm;

namespace tlsp {

Linter::Linter(Document &document, Canonicalizer &canonicalizer,
               const Settings &settings)
    : document(document), canonicalizer(canonicalizer), settings(settings),
      directives(&document.getDirectives()), cache(std::make_unique<Cache>()) {}

Linter::~Linter() = default;

void Linter::Cache::clear() {
  suppressions.reset();
  editBuilder.reset();
  units.reset();
  errors.reset();
  hiddenCallers.reset();
  keys.clear();
  spentDraft.reset();
}

void Linter::update(Change change) { cache->clear(); }

bool Linter::isLitTest() const {
  return !directives->get(Directives::Run).empty();
}

std::vector<Range> Linter::getRunLines() const {
  return directives->get(Directives::Run);
}

const Suppressions &getSuppressions(const Linter &linter) {
  std::optional<Suppressions> &suppressions = linter.cache->suppressions;
  if (!suppressions)
    suppressions.emplace(linter.document, *linter.directives);
  return *suppressions;
}

const HiddenCallers &getHiddenCallers(const Linter &linter) {
  if (!linter.cache->hiddenCallers)
    linter.cache->hiddenCallers.emplace(linter.document);
  return *linter.cache->hiddenCallers;
}

Statement *findUnit(ArrayRef<Statement *> units, Offset offset) {
  const auto *found = partition_point(
      units, [&](Statement *unit) { return unit->getRange().end <= offset; });
  return found != units.end() && (*found)->getBegin() <= offset ? *found
                                                                : nullptr;
}

Statement *findUnit(const Document &document, Offset offset) {
  return findUnit(document.getUnits(), offset);
}

Statement *getUnitAt(const Linter &linter, Offset offset) {
  if (!linter.cache->units)
    linter.cache->units = linter.document.getUnits();
  return findUnit(*linter.cache->units, offset);
}

bool hasErrors(const Linter &linter, const Statement &unit) {
  std::optional<std::vector<Offset>> &errors = linter.cache->errors;
  if (!errors) {
    errors.emplace();
    for (const Problem &problem : linter.document.getProblems())
      errors->push_back(problem.range.begin);
  }
  auto first = lower_bound(*errors, unit.getBegin());
  return first != errors->end() && *first <= unit.getRange().end;
}

SmallVector<Statement *> findDraftedUnits(const Linter &linter,
                                          const Draft &draft) {
  SmallVector<Statement *> units;
  SmallVector<mlir::Operation *> open = {draft.getOriginalRoot()};
  while (!open.empty()) {
    mlir::Operation *op = open.pop_back_val();
    Statement *holder = getUnitAt(linter, getOffset(op));
    if (holder && holder->op == op) {
      units.push_back(holder);
      continue;
    }
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region)
        append_range(open, draft.getCopiedOps(&block));
  }
  return units;
}

Error refuseErrors(const Linter &linter, const Draft &draft) {
  for (Statement *unit : findDraftedUnits(linter, draft))
    if (hasErrors(linter, *unit))
      return createStringError(unit->op == draft.getOriginalRoot()
                                   ? "it has errors"
                                   : "a function that would change has errors");
  return Error::success();
}

/// In a lit test, foldable IR is usually what is being tested.
static bool isDemoted(const Linter &linter, const Rule &rule) {
  return linter.isLitTest() && rule.checkUnit && !rule.guardsFixes;
}

std::optional<Severity> Linter::judge(const Finding &finding,
                                      Offset unitBegin) const {
  const Rule &rule = *finding.rule;
  Severity severity = finding.severity == rule.severity
                          ? settings.getSeverity(rule)
                          : finding.severity;
  if (isDemoted(*this, rule))
    severity = Severity::Hint;
  if (!settings.shows(rule, severity) ||
      getSuppressions(*this).covers(rule, unitBegin + finding.range.begin))
    return std::nullopt;
  return severity;
}

static void markFixesUnsafe(Finding &finding) {
  for (Fix &fix : finding.fixes) {
    if (fix.safe && fix.automatic) {
      fix.safe = false;
      fix.title += " (changes the test's input)";
    }
  }
}

void sortFindings(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.range, a.severity, a.message) <
           std::tie(b.range, b.severity, b.message);
  });
}

/// Applies the settings and the suppression comments.
static std::vector<Finding> present(const Linter &linter,
                                    std::vector<Finding> findings) {
  std::vector<Finding> shown;
  for (Finding &finding : findings) {
    std::optional<Severity> severity = linter.judge(finding, 0);
    if (!severity)
      continue;
    finding.severity = *severity;
    if (linter.isLitTest())
      markFixesUnsafe(finding);
    shown.push_back(std::move(finding));
  }
  sortFindings(shown);
  return shown;
}

std::vector<Finding> findInText(const Linter &linter) {
  TextContext context(linter.document, *linter.directives, linter.settings);
  for (const Rule *rule : getRules())
    if (rule->checkText && linter.settings.isOn(*rule))
      rule->checkText(context);
  return std::move(context.findings);
}

std::vector<Finding> Linter::checkText() const {
  return present(*this, findInText(*this));
}

std::vector<Finding> Linter::place(const UnitReport &report,
                                   Offset unitBegin) const {
  std::vector<Finding> findings = report.findings;
  for (Finding &finding : findings)
    finding.shift(unitBegin);
  return present(*this, std::move(findings));
}

static bool holdsCast(mlir::Operation *root) {
  auto stopAtCast = [](mlir::Operation *op) {
    return isShapeCast(op) ? mlir::WalkResult::interrupt()
                           : mlir::WalkResult::advance();
  };
  return root->walk(stopAtCast).wasInterrupted();
}

std::vector<Finding> Linter::checkAll() {
  std::vector<Finding> findings = findInText(*this);
  // Where no fold would be shown, all that is left to find is a failing cast.
  bool showsFolds = !isLitTest() || any_of(getRules(), [&](const Rule *rule) {
    return isDemoted(*this, *rule) && settings.shows(*rule, Severity::Hint);
  });
  for (Statement *unit : document.getUnits())
    if (showsFolds || holdsCast(unit->op))
      for (Finding &finding : analyzeUnit(*this, *unit, false).findings)
        findings.push_back(std::move(finding));
  return present(*this, std::move(findings));
}

} // namespace tlsp
