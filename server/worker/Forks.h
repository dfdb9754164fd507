#ifndef TENSOR_LSP_SERVER_WORKER_FORKS_H
#define TENSOR_LSP_SERVER_WORKER_FORKS_H

#include "server/worker/Child.h"
#include <functional>

namespace tlsp {

/// The forks of a worker. Each is a snapshot of the worker's IR that may crash,
/// be killed, and intern what it likes, at no cost to the worker.
class Forks {
public:
  /// `onCasualty` hears of each one that `watch` learns.
  Forks(Watch &watch, std::function<void(const Casualty &)> onCasualty)
      : watch(watch), onCasualty(std::move(onCasualty)) {}

  /// In `body`, the tasks of `watch` are supervised from here.
  llvm::Expected<Child *> start(llvm::function_ref<void(Channel &)> body);
  /// Kills a fork, if any, and clears the pointer. It does not wait.
  void stop(Child *&child);
  /// Whether another try would be steered around what killed `child`.
  bool learnFrom(const Child &child);

  /// Reaps those that were stopped and have gone; gives the rest, for waiting.
  llvm::SmallVector<Child *> sweep();
  bool empty() const { return running.empty() && stopped.empty(); }

  uint64_t memoryLimit = 0;

private:
  Watch &watch;
  std::function<void(const Casualty &)> onCasualty;
  std::vector<std::unique_ptr<Child>> running, stopped;
};

/// Ends a sentence: "crashed (SIGSEGV)".
std::string describeEnd(const Child &child);

} // namespace tlsp

#endif
