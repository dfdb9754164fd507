#include "server/worker/Forks.h"

using namespace llvm;

namespace tlsp {

Expected<Child *> Forks::start(function_ref<void(Channel &)> body) {
  auto child = Child::spawn([&](Channel &parent, Activity &activity) {
    watch.reportTo(activity);
    body(parent);
  });
  if (!child)
    return child.takeError();
  (*child)->setMemoryLimit(memoryLimit);
  return running.emplace_back(std::move(*child)).get();
}

void Forks::stop(Child *&child) {
  if (!child)
    return;
  child->kill();
  auto owner =
      find_if(running, [&](auto &each) { return each.get() == child; });
  stopped.push_back(std::move(*owner));
  running.erase(owner);
  child = nullptr;
}

bool Forks::learnFrom(const Child &child) {
  const std::optional<Casualty> &casualty = child.getCasualty();
  if (!casualty || casualty->phase == Phase::Idle || watch.knows(*casualty))
    return false;
  watch.add(*casualty);
  onCasualty(*casualty);
  return true;
}

SmallVector<Child *> Forks::sweep() {
  erase_if(stopped, [](std::unique_ptr<Child> &child) {
    while (child->getChannel().tryReceive())
      ;
    return child->hasEnded();
  });
  SmallVector<Child *> all;
  for (auto &child : concat<std::unique_ptr<Child>>(running, stopped))
    all.push_back(child.get());
  return all;
}

std::string describeEnd(const Child &child) {
  return child.getCasualty() ? child.getCasualty()->cause : "ended early";
}

} // namespace tlsp
