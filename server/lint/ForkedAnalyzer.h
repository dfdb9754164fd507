#ifndef TENSOR_LSP_SERVER_LINT_FORKEDANALYZER_H
#define TENSOR_LSP_SERVER_LINT_FORKEDANALYZER_H

#include "server/analysis/ReportCache.h"
#include "server/process/ForkPool.h"

namespace tlsp {

class Linter;

/// The second wave: fills in the missing reports from forks.
class ForkedAnalyzer {
public:
  ForkedAnalyzer(Linter &linter, ReportCache &reports, unsigned forks,
                 bool withFacts);

  /// Starts work if there is any, on the units nearest `focus` first. If some
  /// place is `awaited`, its units come before all others, even one under way.
  void run(Offset focus, std::optional<Range> awaited);
  /// Call it before the text changes.
  void stop() { pool.stop(); }
  /// Takes in what the forks have sent; true if there are new reports.
  bool collect();
  void wait() { pool.wait(); }
  bool isRunning() const { return pool.getCurrent(); }
  auto getSupervisors() { return pool.getSupervisors(); }

private:
  using Clock = std::chrono::steady_clock;

  void start(Offset focus, Range first);
  const ReportCache::Entry &getEntry(llvm::StringRef item) const;

  Linter &linter;
  ReportCache &reports;
  ForkPool pool;
  Clock::time_point started;
};

} // namespace tlsp

#endif
