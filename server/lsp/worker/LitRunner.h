#ifndef TENSOR_LSP_SERVER_LSP_WORKER_LITRUNNER_H
#define TENSOR_LSP_SERVER_LSP_WORKER_LITRUNNER_H

#include "server/lsp/worker/WorkerState.h"
#include "server/process/ForkPool.h"

namespace tlsp {

/// Runs a lit test in a fork, once the keys rest.
class LitRunner {
public:
  explicit LitRunner(WorkerState &state);

  /// Call it before the text changes.
  void stop();
  /// Call it after the text has.
  void schedule(Clock::duration delay = std::chrono::milliseconds(300));
  /// Does all that can be done without waiting. True if there is a new report.
  bool advance();

  Clock::time_point getDeadline() const { return startAt; }
  auto getSupervisors() { return pool.getSupervisors(); }

private:
  WorkerState &state;
  ForkPool pool;
  Clock::time_point startAt = Clock::time_point::max();
};

} // namespace tlsp

#endif
