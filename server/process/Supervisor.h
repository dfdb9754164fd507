#ifndef TENSOR_LSP_SERVER_PROCESS_SUPERVISOR_H
#define TENSOR_LSP_SERVER_PROCESS_SUPERVISOR_H

#include "server/process/Child.h"

namespace tlsp {

struct Death {
  CrashRecord crash;
  /// It names no task, or one that the child knew of and did not steer around.
  bool isBlind;
  /// The job is not worth another try.
  bool isFinal;
};

/// Has one child at a time work on a job, learns from each death, and decides
/// whether to try again. Its owner's loop is:
///
///   Supervisor::waitForAny(supervisors);
///   while (auto message = supervisor.receive()) ...
///   if (auto death = supervisor.findDeath()) ...
class Supervisor {
public:
  /// For one job. Each try may read the whole text again.
  static constexpr unsigned maxDeaths = 500;

  explicit Supervisor(Watch &watch) : watch(watch) {}

  /// Forks. In `body`, the tasks of the watch are supervised from here.
  llvm::Error start(llvm::function_ref<void(Channel &)> body,
                    uint64_t memoryLimit);
  /// Kills the child, if any, and does not wait for it to go.
  void stop();
  /// The deaths so far were those of another job.
  void beginJob() { deaths = blindDeaths = 0; }

  /// Null if none runs.
  Child *getChild() const { return child.get(); }
  void post(llvm::StringRef message) { child->getChannel().post(message); }
  /// Never waits.
  std::optional<std::string> receive();
  /// Holds the child to its limits. If it has ended, the watch has learnt why.
  std::optional<Death> findDeath();

  /// As `Child::waitForAny`.
  static void waitForAny(llvm::ArrayRef<Supervisor *> supervisors,
                         llvm::MutableArrayRef<pollfd> others = {},
                         int timeoutMs = -1);

private:
  Watch &watch;
  std::unique_ptr<Child> child, stopped;
  size_t knownAtStart = 0;
  unsigned deaths = 0, blindDeaths = 0;
};

} // namespace tlsp

#endif
