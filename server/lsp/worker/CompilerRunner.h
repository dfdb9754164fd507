#ifndef TENSOR_LSP_SERVER_LSP_WORKER_COMPILERRUNNER_H
#define TENSOR_LSP_SERVER_LSP_WORKER_COMPILERRUNNER_H

#include "server/lsp/worker/WorkerState.h"
#include "server/process/ForkPool.h"

namespace tlsp {

/// Asks the user's compiler about the chunks that have changed, from a fork,
/// once the keys rest.
class CompilerRunner {
public:
  explicit CompilerRunner(WorkerState &state);

  /// Call it before the text changes.
  void stop();
  /// Call it after the text has.
  void follow(Change change);
  /// Does all that can be done without waiting. True if the first wave is due
  /// again.
  bool advance();

  bool isBusy() const { return startAt || pool.getCurrent(); }
  /// When `advance` is due, whatever its fork does.
  Clock::time_point getDeadline() const {
    return startAt.value_or(Clock::time_point::max());
  }
  auto getSupervisors() { return pool.getSupervisors(); }

private:
  void schedule(Clock::duration delay, bool isAwaited);

  WorkerState &state;
  ForkPool pool;
  std::vector<size_t> missing;
  std::optional<Clock::time_point> startAt;
  Clock::time_point patientUntil;
};

} // namespace tlsp

#endif
