#include "server/process/Child.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {
namespace {

constexpr auto checkInterval = 40ms;
/// How long past its limit a task may sleep, as in a deadlock.
constexpr auto allowedSleep = 20s;
/// Linux keeps 128 MB free below the stack, whatever the limit was at `exec`.
constexpr rlim_t stackSize = 120 << 20;
constexpr int childSocket = 3;

void setSoftLimit(int resource, rlim_t value) {
  rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

void isolate(pid_t parent, int socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  // Unlike 0, a limit of 1 also stops a core that would be piped to a handler.
  setSoftLimit(RLIMIT_CORE, 1);
  setSoftLimit(RLIMIT_STACK, stackSize);
  // LLVM's handlers would spend seconds on a stack trace.
  for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP})
    signal(number, SIG_DFL);
  dup2(socket, childSocket);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  closefrom(childSocket + 1);
}

/// The resident bytes that no file and no shared mapping backs.
uint64_t measureMemory(pid_t pid) {
  uint64_t size = 0, resident = 0, shared = 0;
  std::ifstream("/proc/" + std::to_string(pid) + "/statm") >> size >>
      resident >> shared;
  return (resident - shared) * sys::Process::getPageSizeEstimate();
}

std::chrono::nanoseconds measureCpuTime(pid_t pid) {
  clockid_t clock;
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) == 0)
    clock_gettime(clock, &time);
  return time.tv_sec * 1s + time.tv_nsec * 1ns;
}

std::string describeSeconds(uint32_t milliseconds) {
  uint32_t tenths = std::max(1u, (milliseconds + 50) / 100);
  return std::to_string(tenths / 10) +
         (tenths % 10 ? "." + std::to_string(tenths % 10) : "") + " s";
}

std::string describeStatus(int status) {
  if (WIFEXITED(status))
    return "exited with status " + std::to_string(WEXITSTATUS(status));
  const char *name = sigabbrev_np(WTERMSIG(status));
  return std::string("crashed (SIG") + (name ? name : "RT") + ")";
}

/// What a child exits with when its body has returned. Not 0, which code that
/// it runs might pass to `exit`.
constexpr int finishedStatus = 77;

} // namespace

Expected<std::unique_ptr<Child>> Child::spawn(Body body) {
  auto fail = [] {
    std::error_code code = errnoAsErrorCode();
    return createStringError(code, "cannot start a worker: " + code.message());
  };
  void *shared = mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return fail();
  // If it is ignored, as a parent of ours may have set it, no status is kept.
  signal(SIGCHLD, SIG_DFL);
  auto *activity = new (shared) Activity;
  int sockets[2] = {-1, -1};
  bool connected = socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0;
  std::unique_ptr<Child> child(new Child(0, sockets[0], activity));
  Channel childEnd(sockets[1]);
  pid_t parent = getpid();
  child->memoryAtStart = measureMemory(parent);
  pid_t pid = connected ? fork() : -1;
  if (pid < 0)
    return fail();
  if (pid == 0) {
    isolate(parent, sockets[1]);
    Channel channel(childSocket);
    body(channel, *activity);
    _exit(finishedStatus);
  }
  child->pid = pid;
  return child;
}

Child::Child(int pid, int socket, Activity *activity)
    : pid(pid), channel(socket), activity(activity) {}

Child::~Child() {
  kill();
  reap();
  munmap(activity, sizeof(Activity));
}

void Child::kill() {
  if (pid)
    ::kill(pid, SIGKILL);
}

void Child::reap() {
  if (!pid)
    return;
  int status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(pid, 0), &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == finishedStatus)
    return;
  const char *rewrite = activity->rewrite;
  killedFromOutside = exceededLimit.empty() && WIFSIGNALED(status) &&
                      WTERMSIG(status) == SIGKILL;
  crash = {activity->phase,
           activity->key,
           activity->offset,
           std::string(rewrite, strnlen(rewrite, sizeof Activity::rewrite)),
           exceededLimit.empty() ? describeStatus(status) : exceededLimit,
           killedFromOutside || !exceededLimit.empty()};
}

bool Child::hasEnded() {
  if (channel.isClosed()) {
    reap();
    return true;
  }
  if (exceededLimit.empty() && !isResting) {
    exceededLimit = findExceededLimit();
    if (!exceededLimit.empty())
      kill();
  }
  return false;
}

std::string Child::findExceededLimit() {
  Clock::duration elapsed = Clock::now() - lastCheck;
  if (elapsed < checkInterval / 2)
    return "";
  lastCheck += elapsed;
  if (uint32_t allowedMs = activity->allowedMs; hasHung(elapsed, allowedMs))
    return "ran past its limit of " + describeSeconds(allowedMs);
  if (memoryLimit && measureMemory(pid) > memoryAtStart + memoryLimit)
    return "ran past its limit of " + std::to_string(memoryLimit >> 20) +
           " MB of memory";
  return "";
}

bool Child::hasHung(Clock::duration sinceLastCheck, uint32_t allowedMs) {
  std::chrono::nanoseconds cpu = measureCpuTime(pid);
  bool slept = cpu == std::exchange(cpuAtLastCheck, cpu);
  uint64_t task = activity->tasks;
  if (task != std::exchange(lastTask, task) || !allowedMs) {
    cpuAtTaskStart = cpu;
    asleep = {};
    return false;
  }
  // A long gap means that the supervisor was stopped too.
  asleep = slept ? asleep + std::min<Clock::duration>(sinceLastCheck, 1s) : 0s;
  return cpu - cpuAtTaskStart > allowedMs * 1ms ||
         asleep > allowedMs * 1ms + allowedSleep;
}

void Child::waitForAny(ArrayRef<Child *> children,
                       MutableArrayRef<pollfd> others, int timeoutMs) {
  SmallVector<pollfd> requests(others.begin(), others.end());
  unsigned timeout = timeoutMs;
  for (Child *child : children) {
    requests.push_back(child->channel.getPollRequest());
    if (child->channel.hasMessage())
      timeout = 0;
    else if (!child->isResting)
      timeout = std::min<unsigned>(timeout, checkInterval.count());
  }
  poll(requests.data(), requests.size(), int(timeout));
  std::copy_n(requests.begin(), others.size(), others.begin());
}

} // namespace tlsp
