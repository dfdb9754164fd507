// What a rule of the first wave sees, and how it reports.

#ifndef TENSOR_LSP_SERVER_LINT_TEXTCONTEXT_H
#define TENSOR_LSP_SERVER_LINT_TEXTCONTEXT_H

#include "server/analysis/DocumentAnalysis.h"
#include "server/lint/Expectations.h"
#include "server/lint/Rule.h"

namespace tlsp {

class TextContext {
public:
  TextContext(const Document &document, const Settings &settings);

  /// The reference is good until the next finding.
  Finding &report(const Rule &rule, Range range, std::string message);
  /// Reports the problems of one kind, but for those that another rule
  /// explains.
  void reportProblems(const Rule &rule, Problem::Kind kind);
  /// Whether MLIR could give an error on this line that we cannot see.
  bool isUnchecked(Offset line) const;

  const Document &document;
  const Directives &directives;
  const Settings &settings;
  const std::vector<Expectation> expectations;
  /// The problems that no comment expects.
  std::vector<Problem> problems;
  /// The `expected-error` comments that no problem meets.
  std::vector<const Expectation *> unmet;
  std::vector<Finding> findings;

private:
  void matchExpectations();

  /// Where MLIR gives up because of an error that is expected.
  std::vector<Range> neverReached;
};

} // namespace tlsp

#endif
