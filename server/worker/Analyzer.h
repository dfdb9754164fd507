#ifndef TENSOR_LSP_SERVER_WORKER_ANALYZER_H
#define TENSOR_LSP_SERVER_WORKER_ANALYZER_H

#include "server/worker/ForkPool.h"
#include "server/worker/Reports.h"

namespace tlsp {

class Linter;

/// The second wave: fills in the missing reports from forks.
class Analyzer {
public:
  Analyzer(Linter &linter, Reports &reports, unsigned forks, bool withFacts);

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
  const Reports::Entry &getEntry(llvm::StringRef item) const;

  Linter &linter;
  Reports &reports;
  ForkPool pool;
  Clock::time_point started;
};

} // namespace tlsp

#endif
