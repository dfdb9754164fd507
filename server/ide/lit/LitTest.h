// Runs a lit test's RUN lines as far as we can be sure of them.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_LITTEST_H
#define TENSOR_LSP_SERVER_IDE_LIT_LITTEST_H

#include "server/lint/ReportFields.h"

namespace tlsp {

class Linter;

struct RunVerdict {
  unsigned failures = 0;
  /// If it is set, there is no verdict.
  std::string whyUnknown;

  /// For a lens.
  std::string describe() const;
};

struct LitReport {
  /// One for each RUN line with FileCheck in it.
  std::vector<RunVerdict> verdicts;
  /// Ready to show. The first has the fix for them all, if there is one.
  std::vector<Finding> findings;
};

void listFields(auto &archive, RunVerdict &x) {
  archive(x.failures, x.whyUnknown);
}
void listFields(auto &archive, LitReport &x) {
  archive(x.verdicts, x.findings);
}

/// Whether the file has such RUN lines, and the settings want them run. `check`
/// runs them only if the rule is selected.
bool wantsLitReport(const Linter &linter);

LitReport runLitTest(const Linter &linter);

} // namespace tlsp

#endif
