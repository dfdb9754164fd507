#ifndef TENSOR_LSP_SERVER_LSP_WORKER_REQUESTRUNNER_H
#define TENSOR_LSP_SERVER_LSP_WORKER_REQUESTRUNNER_H

#include "server/lsp/worker/WorkerState.h"
#include "server/process/Supervisor.h"
#include <list>

namespace tlsp {

/// A worker's requests. One that waits for fold results, or runs in a fork,
/// holds up no other.
class RequestRunner {
public:
  explicit RequestRunner(WorkerState &state);

  void add(const Envelope &envelope);
  void cancel(Ticket ticket);
  /// Runs those that need wait no longer, and passes on what forks have sent.
  void advance();
  /// The text is about to change, so none waits for folds any longer. True once
  /// each has been answered, or goes on in a fork with its own copy of the
  /// text.
  bool releaseText();

  bool empty() const { return pending.empty(); }
  /// The place whose folds are awaited, if any: the one with the fewest units,
  /// and of those the latest.
  std::optional<Range> findMostUrgent() const;
  /// The latest place where early results are awaited, if any.
  std::optional<Offset> findAwaitedSpot() const;
  /// When `advance` is due, whatever else happens.
  Clock::time_point getDeadline() const;
  /// Until when an edit should let them finish.
  Clock::time_point getEndOfGrace() const;
  /// Whether the editor should pull diagnostics again; true once for a pull.
  bool takeOwedRefresh() { return std::exchange(owesRefresh, false); }
  /// The same for lenses, once all that they lacked is in.
  bool takeOwedLenses() {
    return !state.reports.countMissing() && std::exchange(owesLenses, false);
  }

  /// One for each request that may run at a time.
  std::vector<Supervisor> supervisors;

private:
  struct Pending {
    Ticket ticket;
    const Handler &handler;
    llvm::json::Object params;
    Clock::time_point arrival = Clock::now();
    /// From then on it runs without the folds.
    Clock::time_point deadline = Clock::time_point::max();
    std::optional<Range> awaited;
    /// Set if early results for this place would do.
    std::optional<Offset> spot;
    bool forks = false, awaitsLit = false;
    Supervisor *fork = nullptr;
    bool hasOwnText = false, isOutdated = false;
  };

  void adjustWait(Pending &request);
  bool lacksFolds(const Pending &request) const;
  bool awaitsNearby(const Pending &request) const;
  /// Each is true if the request has been answered.
  bool advance(Pending &request);
  bool startFork(Pending &request);
  bool collect(Pending &request);
  void run(const Pending &request);
  void fail(const Pending &request, ErrorCode code, const llvm::Twine &message);

  WorkerState &state;
  std::list<Pending> pending;
  bool owesRefresh = false, owesLenses = false;
};

} // namespace tlsp

#endif
