#ifndef TENSOR_LSP_SERVER_WORKER_ANALYZER_H
#define TENSOR_LSP_SERVER_WORKER_ANALYZER_H

#include "server/worker/Forks.h"
#include "server/worker/Reports.h"
#include <deque>

namespace tlsp {

class Linter;

/// The second wave: fills in the missing reports from a fork.
class Analyzer {
public:
  Analyzer(Linter &linter, Reports &reports, Forks &forks)
      : linter(linter), reports(reports), forks(forks) {}

  /// Starts work if there is any, on the units nearest `focus` first. If some
  /// place is `awaited`, its units come before all others, even one under way.
  void run(Offset focus, std::optional<Range> awaited);
  /// Call it before the text changes.
  void stop();
  /// Takes in what the fork has sent; true if there are new reports.
  bool collect();
  bool isRunning() const { return fork; }

private:
  using Clock = std::chrono::steady_clock;

  void start(Offset focus, Range first);
  void giveUp(const Reports::Entry &entry, const std::string &cause);

  Linter &linter;
  Reports &reports;
  Forks &forks;
  Child *fork = nullptr;
  Clock::time_point started;
  /// The units that the fork has yet to report, in its order.
  std::deque<const Reports::Entry *> queue;
  bool hasNews = false;
};

} // namespace tlsp

#endif
