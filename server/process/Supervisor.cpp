#include "server/process/Supervisor.h"

using namespace llvm;

namespace tlsp {

/// Such a death may not be the job's fault: anyone can kill a process.
constexpr unsigned maxBlindDeaths = 3;

Error Supervisor::start(function_ref<void(Channel &)> body,
                        uint64_t memoryLimit) {
  knownAtStart = watch.crashes.size();
  auto watched = [&](Channel &parent, Activity &activity) {
    watch.reportTo(activity);
    body(parent);
  };
  if (Error error = Child::spawn(watched).moveInto(child))
    return error;
  child->setMemoryLimit(memoryLimit);
  return Error::success();
}

void Supervisor::stop() {
  if (!child)
    return;
  child->kill();
  stopped = std::move(child);
}

std::optional<std::string> Supervisor::receive() {
  return child ? child->getChannel().tryReceive() : std::nullopt;
}

std::optional<Death> Supervisor::findDeath() {
  if (!child || !child->hasEnded())
    return std::nullopt;
  std::unique_ptr<Child> dead = std::move(child);
  CrashRecord crash =
      dead->getCrash().value_or(CrashRecord{.cause = "ended early"});
  auto isSame = [&](const CrashRecord &known) { return crash.repeats(known); };
  // Another fork may have died of the same since this one started.
  // A first kill from outside, as for want of memory, says nothing of the task.
  bool isBlind =
      crash.phase == Phase::Idle || (dead->wasKilled() && blindDeaths == 0) ||
      any_of(ArrayRef(watch.crashes).take_front(knownAtStart), isSame);
  if (!isBlind && none_of(watch.crashes, isSame))
    watch.add(crash);
  bool isFinal =
      ++deaths > maxDeaths ||
      (isBlind && (dead->wasCutOff() || ++blindDeaths >= maxBlindDeaths));
  return Death{std::move(crash), isBlind, isFinal};
}

void Supervisor::waitForAny(ArrayRef<Supervisor *> supervisors,
                            MutableArrayRef<pollfd> others, int timeoutMs) {
  SmallVector<Child *> children;
  for (Supervisor *each : supervisors) {
    while (each->stopped && each->stopped->getChannel().tryReceive())
      ;
    if (each->stopped && each->stopped->hasEnded())
      each->stopped.reset();
    children.append({each->child.get(), each->stopped.get()});
  }
  erase(children, nullptr);
  Child::waitForAny(children, others, timeoutMs);
}

} // namespace tlsp
