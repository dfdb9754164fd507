#include "server/lint/Linter.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "server/lint/TextContext.h"
#include "server/lint/UnitAnalysis.h"
#include "server/lint/mistakes/Repairs.h"

using namespace llvm;

namespace tlsp {

void Linter::update() {
  DocumentAnalysis::update();
  suppressions.reset();
  spentDraft.reset();
}

const Suppressions &Linter::getSuppressions() const {
  if (!suppressions)
    suppressions.emplace(document);
  return *suppressions;
}

/// In a lit test, foldable IR is usually what is being tested.
static bool isDemoted(const Linter &linter, const Rule &rule) {
  return linter.isLitTest() && rule.checkUnit && !rule.guardsFixes;
}

std::optional<Severity> Linter::judge(const Finding &finding,
                                      Offset unitBegin) const {
  const Rule &rule = *finding.rule;
  Severity severity = finding.severity == rule.severity
                          ? rule.getSeverity(settings)
                          : finding.severity;
  if (isDemoted(*this, rule))
    severity = Severity::Hint;
  if ((finding.givesUp ? is_contained(settings.ignore, rule.name)
                       : !rule.shows(settings, severity)) ||
      getSuppressions().covers(rule, unitBegin + finding.range.begin))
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

std::vector<Finding> Linter::findInText() const {
  TextContext context(document, settings);
  for (const Rule *rule : getRules())
    if (rule->checkText && rule->isOn(settings))
      rule->checkText(context);
  if (!settings.hintsByDefault)
    compiler.complete();
  compiler.overrule(context);
  return std::move(context.findings);
}

std::vector<Finding> Linter::checkText() const {
  return present(*this, findInText());
}

UnitReport Linter::analyze(Statement &unit, bool withFacts) {
  UnitReport report = analyzeUnit(*this, unit, withFacts);
  sortFindings(report.findings);
  Offset begin = unit.getBegin();
  for (Finding &finding : report.findings)
    finding.shift(-int64_t(begin));
  for (ValueFact &fact : report.facts) {
    fact.definition -= begin;
    for (CastUse &use : fact.uses)
      use.user -= begin;
  }
  for (Offset &op : report.protectedOps)
    op -= begin;
  return report;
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
  std::vector<Finding> findings = findInText();
  // Where no fold would be shown, all that is left to find is a failing cast.
  bool showsFolds = !isLitTest() || any_of(getRules(), [&](const Rule *rule) {
    return isDemoted(*this, *rule) && rule->shows(settings, Severity::Hint);
  });
  for (Statement *unit : document.getUnits())
    if (showsFolds || holdsCast(unit->op))
      for (Finding &finding : analyzeUnit(*this, *unit, false).findings)
        findings.push_back(std::move(finding));
  findings = present(*this, std::move(findings));
  addRepairs(*this, findings, RepairGoal::Offer);
  return findings;
}

} // namespace tlsp
