#include "server/process/ForkPool.h"
#include <csignal>
#include <gmock/gmock.h>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using testing::ElementsAre;

namespace tlsp {
namespace {

/// The result of each item, or why it has none, sorted.
std::multiset<std::string> runAll(ForkPool &pool, ArrayRef<std::string> items) {
  for (const std::string &item : items)
    pool.add(item);
  std::multiset<std::string> results;
  pool.finish([&](StringRef, Expected<std::string> result) {
    results.insert(result ? *result : toString(result.takeError()));
  });
  return results;
}

TEST(ForkPool, UsesEveryFork) {
  Watch watch;
  ForkPool pool(watch, 5, [](StringRef) { return std::to_string(getpid()); });
  auto pids = runAll(pool, std::vector<std::string>(100));
  EXPECT_EQ(pids.size(), 100u);
  EXPECT_EQ(std::set(pids.begin(), pids.end()).size(), 5u);
}

TEST(ForkPool, TriesAgainUntilADeathTeachesNothing) {
  Watch watch;
  ForkPool pool(watch, 2, [&](StringRef item) {
    if (item == "blind")
      raise(SIGKILL);
    Watch::Task task(watch, Phase::Parse, item.size(), 0);
    if (item == "stubborn" ||
        (item == "steers" &&
         watch.findCrashes(Phase::Parse, item.size()).empty()))
      raise(SIGSEGV);
    return item.str();
  });
  EXPECT_THAT(runAll(pool, {"steers", "steers", "blind", "stubborn", "ok"}),
              ElementsAre("crashed (SIGKILL)", "crashed (SIGSEGV)", "ok",
                          "steers", "steers"));
  EXPECT_EQ(watch.crashes.size(), 2u);
}

TEST(ForkPool, DoesNotBlameATaskForOneKillFromOutside) {
  auto *tries =
      static_cast<int *>(mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  Watch watch;
  ForkPool pool(watch, 1, [&](StringRef item) {
    Watch::Task task(watch, Phase::Parse, 1, 0);
    if ((*tries)++ == 0)
      raise(SIGKILL);
    return item.str();
  });
  EXPECT_THAT(runAll(pool, {"ok"}), ElementsAre("ok"));
  EXPECT_TRUE(watch.crashes.empty());
}

} // namespace
} // namespace tlsp
