#include "server/process/Child.h"
#include <csignal>
#include <gmock/gmock.h>
#include <unistd.h>

using namespace llvm;

namespace tlsp {
namespace {

struct Outcome {
  std::vector<std::string> messages;
  std::optional<CrashRecord> crash;
};

Outcome supervise(function_ref<void(Channel &, Watch &)> body,
                  uint64_t memoryLimit = 0) {
  auto child = cantFail(Child::spawn([&](Channel &parent, Activity &activity) {
    Watch watch(activity, {});
    body(parent, watch);
  }));
  child->setMemoryLimit(memoryLimit);
  Outcome outcome;
  while (!child->hasEnded()) {
    Child::waitForAny(child.get());
    while (auto message = child->getChannel().tryReceive())
      outcome.messages.push_back(*message);
  }
  outcome.crash = child->getCrash();
  return outcome;
}

TEST(Child, DeliversEveryMessageBeforeItEnds) {
  std::string large(3 << 20, 'x');
  Outcome outcome = supervise([&](Channel &parent, Watch &) {
    parent.send(large);
    parent.send("");
  });
  EXPECT_TRUE(outcome.messages == std::vector<std::string>({large, ""}));
  EXPECT_FALSE(outcome.crash);
}

TEST(Child, PinsACrashOnItsTask) {
  Outcome outcome = supervise([](Channel &, Watch &watch) {
    Watch::Task task(watch, Phase::Rewrite, 7, 0);
    task.attempt(12, "FoldIt");
    raise(SIGSEGV);
  });
  ASSERT_TRUE(outcome.crash);
  EXPECT_TRUE(outcome.crash->repeats({Phase::Rewrite, 7, 12, "FoldIt"}));
  EXPECT_EQ(outcome.crash->cause, "crashed (SIGSEGV)");
}

TEST(Child, TakesAnExitForACrash) {
  Outcome outcome = supervise([](Channel &, Watch &) { _exit(0); });
  ASSERT_TRUE(outcome.crash);
  EXPECT_EQ(outcome.crash->cause, "exited with status 0");
}

TEST(Child, CountsOnlyCpuTimeAgainstATask) {
  Outcome outcome = supervise([](Channel &parent, Watch &watch) {
    Watch::Task task(watch, Phase::Parse, 1, 100);
    usleep(300'000);
    parent.send("slept");
    while (true)
      getppid();
  });
  EXPECT_THAT(outcome.messages, testing::ElementsAre("slept"));
  ASSERT_TRUE(outcome.crash);
  EXPECT_EQ(outcome.crash->cause, "ran past its limit of 0.1 s");
}

TEST(Child, IsCutOffAtItsMemoryLimit) {
  Outcome outcome = supervise(
      [](Channel &parent, Watch &) {
        std::string held(64 << 20, 'x');
        parent.receive();
        parent.send(held);
      },
      16 << 20);
  ASSERT_TRUE(outcome.crash);
  EXPECT_EQ(outcome.crash->cause, "ran past its limit of 16 MB of memory");
}

} // namespace
} // namespace tlsp
