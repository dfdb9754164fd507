// MLIR can crash or hang on any text, so code that calls it says first what it
// is about to do. When the process dies, its supervisor reads that, and starts
// the next process with one more crash to steer around.

#ifndef TENSOR_LSP_SERVER_PROCESS_WATCH_H
#define TENSOR_LSP_SERVER_PROCESS_WATCH_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>
#include <string>
#include <vector>

namespace tlsp {

enum class Phase : uint8_t { Idle, Parse, Verify, Rewrite, Analyze, Print };

/// Plain data, so that it can live in memory shared with the supervisor.
struct Activity {
  /// Counts the tasks begun. One that stands still for `allowedMs` has hung.
  std::atomic<uint64_t> tasks = 0;
  std::atomic<uint32_t> allowedMs = 0;
  std::atomic<Phase> phase = Phase::Idle;
  /// A hash of the text worked on: a statement or a function.
  std::atomic<uint64_t> key = 0;
  /// Within a function: the rewrite being tried, and its op's offset.
  std::atomic<uint32_t> offset = 0;
  char rewrite[96] = {};
};

struct CrashRecord {
  Phase phase;
  uint64_t key;
  uint32_t offset;
  std::string rewrite;
  /// Ends a sentence: "crashed (SIGSEGV)", "ran past its limit of 2 s".
  std::string cause;
  /// It was killed, by a limit of ours or from outside, and might have ended.
  bool wasStopped = false;

  /// If so, nothing steered around the first, and another try is futile.
  bool repeats(const CrashRecord &other) const {
    return phase == other.phase && key == other.key && offset == other.offset &&
           rewrite == other.rewrite;
  }
};

class Watch {
public:
  /// Unsupervised, until `reportTo`.
  Watch() = default;
  Watch(Activity &activity, std::vector<CrashRecord> crashes)
      : crashes(std::move(crashes)), activity(&activity) {}

  /// Marks a task for as long as it lives. Tasks may nest.
  class Task {
  public:
    Task(Watch &watch, Phase phase, uint64_t key, uint32_t allowedMs)
        : activity(*watch.activity), outerPhase(activity.phase),
          outerKey(activity.key), outerAllowedMs(activity.allowedMs) {
      set(phase, key, allowedMs);
    }
    Task(const Task &) = delete;
    ~Task() { set(outerPhase, outerKey, outerAllowedMs); }

    /// Each attempt has the task's time to itself.
    void attempt(uint32_t offset, llvm::StringRef rewrite) {
      countTask();
      activity.offset.store(offset, std::memory_order_relaxed);
      rewrite = rewrite.take_front(sizeof activity.rewrite - 1);
      *llvm::copy(rewrite, activity.rewrite) = 0;
    }

  private:
    void countTask() {
      constexpr auto relaxed = std::memory_order_relaxed;
      activity.tasks.store(activity.tasks.load(relaxed) + 1, relaxed);
    }
    void set(Phase phase, uint64_t key, uint32_t allowedMs) {
      constexpr auto relaxed = std::memory_order_relaxed;
      countTask();
      activity.allowedMs.store(allowedMs, relaxed);
      activity.phase.store(phase, relaxed);
      activity.key.store(key, relaxed);
      activity.rewrite[0] = 0;
    }

    Activity &activity;
    Phase outerPhase;
    uint64_t outerKey;
    uint32_t outerAllowedMs;
  };

  /// The times that this task has killed a process before.
  auto findCrashes(Phase phase, uint64_t key) const {
    return llvm::make_filter_range(crashes, [=](const CrashRecord &crash) {
      return crash.phase == phase && crash.key == key;
    });
  }
  bool isSupervised() const { return activity != &ownActivity; }
  void add(CrashRecord crash) { crashes.push_back(std::move(crash)); }
  /// In a fork: later tasks are reported to the fork's own supervisor.
  void reportTo(Activity &forkActivity) { activity = &forkActivity; }

  std::vector<CrashRecord> crashes;

private:
  Activity ownActivity;
  Activity *activity = &ownActivity;
};

} // namespace tlsp

#endif
