#include "server/process/ForkPool.h"
#include "server/process/Archive.h"
#include <thread>

using namespace llvm;

namespace tlsp {

ForkPool::ForkPool(Watch &watch, unsigned size, Work work)
    : work(std::move(work)) {
  while (forks.size() < size)
    forks.emplace_back(watch);
}

void ForkPool::serve(Channel &parent) {
  while (std::optional<std::string> message = parent.receive()) {
    auto items = deserialize<std::vector<StringRef>>(*message);
    for (StringRef item : *items)
      parent.send(work(item));
  }
}

void ForkPool::attend(Fork &fork, OnResult onResult) {
  auto answer = [&](Expected<std::string> result) {
    onResult(fork.items.front(), std::move(result));
    fork.items.pop_front();
    fork.beginJob();
  };
  while (std::optional<std::string> result = fork.receive())
    answer(std::move(*result));
  std::optional<Death> death = fork.findDeath();
  if (death && death->isFinal && !fork.items.empty())
    answer(createStringError(death->crash.cause));

  if (fork.items.empty()) {
    // Shares get smaller towards the end, so that all finish together.
    size_t share = forks.size() == 1 ? queue.size()
                                     : queue.size() / (8 * forks.size()) + 1;
    for (; share-- && !queue.empty(); queue.pop_front())
      fork.items.push_back(std::move(queue.front()));
  } else if (fork.getChild()) {
    return;
  }
  while (!fork.items.empty() && !fork.getChild())
    if (Error error =
            fork.start([&](Channel &parent) { serve(parent); }, memoryLimit))
      answer(createStringError("failed: " + toString(std::move(error))));
  if (!fork.items.empty())
    fork.post(serialize(
        std::vector<StringRef>(fork.items.begin(), fork.items.end())));
  else if (!queue.empty())
    attend(fork, onResult);
}

void ForkPool::advance(OnResult onResult) {
  for (Fork &fork : forks)
    attend(fork, onResult);
}

void ForkPool::wait() {
  // To wake for each small result would cost more than some items do.
  constexpr size_t manyItems = 32;
  if (all_of(forks, [](Fork &fork) { return fork.items.size() > manyItems; }))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  Supervisor::waitForAny(getSupervisors());
}

void ForkPool::finish(OnResult onResult) {
  for (advance(onResult); getCurrent(); advance(onResult))
    wait();
}

void ForkPool::stop() {
  queue.clear();
  for (Fork &fork : forks) {
    fork.stop();
    fork.beginJob();
    fork.items.clear();
  }
}

const std::string *ForkPool::getCurrent() const {
  for (const Fork &fork : forks)
    if (!fork.items.empty())
      return &fork.items.front();
  return queue.empty() ? nullptr : &queue.front();
}

SmallVector<Supervisor *> ForkPool::getSupervisors() {
  return SmallVector<Supervisor *>(make_pointer_range(forks));
}

} // namespace tlsp
