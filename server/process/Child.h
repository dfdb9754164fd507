// A forked process, held to its limits. Use it through a `Supervisor`.

#ifndef TENSOR_LSP_SERVER_PROCESS_CHILD_H
#define TENSOR_LSP_SERVER_PROCESS_CHILD_H

#include "server/process/Channel.h"
#include "server/process/Watch.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>

namespace tlsp {

class Child {
public:
  using Body = llvm::function_ref<void(Channel &parent, Activity &activity)>;

  /// Runs `body` in a fork of this process, which must have one thread. The
  /// child has a large stack, writes no core file, and dies with its parent. Of
  /// the parent's descriptors it keeps only stderr, where its stdout goes too.
  /// It ends when `body` returns, without running any destructor.
  static llvm::Expected<std::unique_ptr<Child>> spawn(Body body);
  /// Kills the process if it still runs, and waits for it.
  ~Child();

  Channel &getChannel() { return channel; }
  /// How much more memory than at its start the child may hold; 0 for any.
  void setMemoryLimit(uint64_t bytes) { memoryLimit = bytes; }

  /// Kills the child if it is past a limit. True once it has ended and all its
  /// messages have been received. A task's time is the child's CPU time, so a
  /// busy machine raises no false alarm.
  bool hasEnded();
  /// What the child was doing when it died; nothing if its body returned.
  const std::optional<CrashRecord> &getCrash() const { return crash; }
  /// By a SIGKILL that was not ours.
  bool wasKilled() const { return killedFromOutside; }
  bool wasCutOff() const { return !exceededLimit.empty(); }
  /// Does not wait for the process to go.
  void kill();

  /// Sleeps until a child has news or its limits are due for a check, one of
  /// `others` is ready, or `timeoutMs` have passed. A child that `isResting`
  /// needs no checks.
  static void waitForAny(llvm::ArrayRef<Child *> children,
                         llvm::MutableArrayRef<pollfd> others = {},
                         int timeoutMs = -1);
  /// Set by a supervisor that knows that the child is waiting for a message.
  bool isResting = false;

private:
  using Clock = std::chrono::steady_clock;

  Child(int pid, int socket, Activity *activity);
  std::string findExceededLimit();
  bool hasHung(Clock::duration sinceLastCheck, uint32_t allowedMs);
  void reap();

  int pid;
  Channel channel;
  Activity *activity;
  uint64_t memoryLimit = 0, memoryAtStart = 0;
  Clock::time_point lastCheck = Clock::now();
  uint64_t lastTask = 0;
  std::chrono::nanoseconds cpuAtTaskStart{}, cpuAtLastCheck{}, asleep{};
  std::string exceededLimit;
  bool killedFromOutside = false;
  std::optional<CrashRecord> crash;
};

} // namespace tlsp

#endif
