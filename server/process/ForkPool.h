#ifndef TENSOR_LSP_SERVER_PROCESS_FORKPOOL_H
#define TENSOR_LSP_SERVER_PROCESS_FORKPOOL_H

#include "server/process/Supervisor.h"
#include <deque>
#include <functional>

namespace tlsp {

/// Shares items of work among forks of this process. Each is a snapshot that
/// may crash, be killed, and intern what it likes, at no cost to this one.
class ForkPool {
public:
  /// Runs in a fork.
  using Work = std::function<std::string(llvm::StringRef item)>;
  /// The error, which ends a sentence, says why the item was given up on.
  using OnResult = llvm::function_ref<void(llvm::StringRef item,
                                           llvm::Expected<std::string> result)>;

  ForkPool(Watch &watch, unsigned size, Work work);

  /// As many items as there are idle forks go one to each.
  void add(std::string item) { queue.push_back(std::move(item)); }
  /// Does all that can be done without waiting.
  void advance(OnResult onResult);
  /// Sleeps until `advance` is due.
  void wait();
  /// Waits for all items.
  void finish(OnResult onResult);
  /// Kills the forks, and drops the items.
  void stop();

  /// An item that is under way or next; null if all are done.
  const std::string *getCurrent() const;
  llvm::SmallVector<Supervisor *> getSupervisors();

  uint64_t memoryLimit = 0;

private:
  struct Fork : Supervisor {
    using Supervisor::Supervisor;
    /// Those that it has yet to answer, in its order.
    std::deque<std::string> items;
  };
  void serve(Channel &parent);
  void attend(Fork &fork, OnResult onResult);

  Work work;
  std::deque<Fork> forks;
  std::deque<std::string> queue;
};

} // namespace tlsp

#endif
