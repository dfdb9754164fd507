#include "server/process/ForkPool.h"
#include <csignal>
#include <gmock/gmock.h>
#include <set>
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

} // namespace
} // namespace tlsp
