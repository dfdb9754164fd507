// Runs the rules on one document, for the editor and the command line alike.

#ifndef TENSOR_LSP_SERVER_LINT_LINTER_H
#define TENSOR_LSP_SERVER_LINT_LINTER_H

#include "server/analysis/DocumentAnalysis.h"
#include "server/analysis/UnitReport.h"
#include "server/lint/CompilerReports.h"
#include "server/lint/Suppressions.h"

namespace tlsp {

class Linter : public DocumentAnalysis {
public:
  using DocumentAnalysis::DocumentAnalysis;

  /// Call it after each `Document::update`.
  void update();

  /// The first wave: errors, expectations and unknown dialects, ready to show.
  /// It rewrites nothing, and its time follows the number of errors.
  std::vector<Finding> checkText() const;
  /// The second wave, for one of `Document::getUnits`.
  UnitReport analyze(Statement &unit, bool withFacts = false);
  /// The findings of a report that are to be shown, with the text's offsets and
  /// the settings' severities.
  std::vector<Finding> place(const UnitReport &report, Offset unitBegin) const;
  /// The severity with which `place` would show one finding, if it would.
  std::optional<Severity> judge(const Finding &finding, Offset unitBegin) const;
  /// Both waves, in the order of the text.
  std::vector<Finding> checkAll();

  /// The first wave, before settings and suppression comments apply.
  std::vector<Finding> findInText() const;
  const Suppressions &getSuppressions() const;

  /// Outside an editor, the first wave fills them in as it needs them.
  mutable CompilerReports compiler{*this};

  /// The last analysis leaves it here, so that its report does not wait for it
  /// to be freed.
  std::optional<Draft> spentDraft;

private:
  mutable std::optional<Suppressions> suppressions;
};

} // namespace tlsp

#endif
