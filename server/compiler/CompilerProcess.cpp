#include "server/compiler/CompilerProcess.h"
#include "server/settings/Allowance.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {
namespace {

constexpr int statusPipe = 3;
/// What MLIR tools get from a shell. Our workers have far more.
constexpr rlim_t stackBytes = 8 << 20;

struct Launch {
  std::vector<const char *> arguments;
  const char *directory;
  /// For the descriptors from 0 to `statusPipe`.
  std::array<int, 4> files;
  rlim_t memoryBytes, outputBytes;
};

void lowerLimit(int resource, rlim_t value) {
  rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_cur);
  setrlimit(resource, &limit);
}

/// A wait status, or the negated `errno` of a failure to start.
[[noreturn]] void tell(int status) {
  std::ignore = write(statusPipe, &status, sizeof status);
  _exit(0);
}

/// Leads a process group with the compiler in it, and kills that when `parent`
/// dies. A signal to the compiler alone would miss the real program behind a
/// wrapper, such as the scripts that pip installs.
[[noreturn]] void keep(const Launch &launch, pid_t parent) {
  setpgid(0, 0);
  signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent)
    _exit(0);
  for (auto [target, file] : enumerate(launch.files))
    dup2(file, target);
  closefrom(statusPipe + 1);
  fcntl(statusPipe, F_SETFD, FD_CLOEXEC);
  lowerLimit(RLIMIT_CORE, 1);
  lowerLimit(RLIMIT_STACK, stackBytes);
  lowerLimit(RLIMIT_DATA, launch.memoryBytes);
  lowerLimit(RLIMIT_FSIZE, launch.outputBytes);
  signal(SIGXFSZ, SIG_DFL);
  signal(SIGPIPE, SIG_DFL);
  // A stack trace with names takes seconds, and nobody sees it.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/1);
  pid_t compiler = *launch.directory && chdir(launch.directory) ? -1 : fork();
  if (compiler == 0)
    execv(launch.arguments[0], const_cast<char **>(launch.arguments.data()));
  int status = 0;
  if (compiler <= 0 ||
      sys::RetryAfterSignal(-1, waitpid, compiler, &status, 0) < 0)
    tell(-errno);
  tell(status);
}

/// Nothing if the time ran out.
std::optional<int> awaitStatus(int pipe, uint64_t allowedMs) {
  // In short steps, so that our own supervisor does not take us for deadlocked.
  constexpr int stepMs = 100;
  auto deadline = std::chrono::steady_clock::now() + allowedMs * 1ms;
  for (pollfd request{pipe, POLLIN, 0}; poll(&request, 1, stepMs) <= 0;)
    if (std::chrono::steady_clock::now() > deadline)
      return std::nullopt;
  int status = SIGKILL;
  std::ignore = read(pipe, &status, sizeof status);
  return status;
}

std::string describeDeath(int status) {
  int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (code == 0 || code == 1)
    return "";
  // A wrapper passes a signal on as a shell does, or as Python does.
  int number = code < 0 ? WTERMSIG(status) : std::min(code - 128, 256 - code);
  const char *name = number > 0 ? sigabbrev_np(number) : nullptr;
  return name && code != 255 ? formatv("crashed (SIG{0})", name).str()
                             : formatv("exited with status {0}", code).str();
}

std::string readAll(int file) {
  auto buffer = MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

} // namespace

Expected<CompilerExit> runCompiler(const Settings &settings,
                                   ArrayRef<std::string> flags,
                                   StringRef input) {
  // The generic form with its locations is some times as long as the input.
  constexpr uint64_t outputPerInput = 20;
  const CompilerCommand &command = settings.compiler;
  const Limits &limits = settings.limits;
  auto refuse = [](int number) {
    return createStringError("cannot be started: " + sys::StrError(number));
  };
  std::string program = command.findProgram();
  if (program.empty())
    return createStringError("is not on PATH");

  int pipe[2] = {-1, -1};
  std::ignore = pipe2(pipe, O_CLOEXEC);
  auto makeFile = [] { return memfd_create("compiler", MFD_CLOEXEC); };
  Launch launch{{program.c_str()},
                command.directory.c_str(),
                {makeFile(), makeFile(), makeFile(), pipe[1]},
                getAllowedBytes(limits, input.size()),
                (limits.printedMegabytes << 20) +
                    outputPerInput * input.size()};
  auto &[in, out, errors, statusEnd] = launch.files;
  scope_exit closeAll([&] {
    for (int file : {in, out, errors, statusEnd, pipe[0]})
      close(file);
  });
  for (const std::string &word :
       concat<const std::string>(ArrayRef(command.words).drop_front(), flags))
    launch.arguments.push_back(word.c_str());
  launch.arguments.push_back(nullptr);
  if (is_contained(launch.files, -1) ||
      pwrite(in, input.data(), input.size(), 0) != ssize_t(input.size()))
    return refuse(errno);

  // If it is ignored, as a parent of ours may have set it, no status is kept.
  signal(SIGCHLD, SIG_DFL);
  pid_t self = getpid(), keeper = fork();
  if (keeper < 0)
    return refuse(errno);
  if (keeper == 0)
    keep(launch, self);
  setpgid(keeper, keeper);
  close(std::exchange(statusEnd, -1));
  uint64_t allowedMs = limits.compilerMilliseconds +
                       (limits.compilerMilliseconds * input.size() >> 20);
  std::optional<int> status = awaitStatus(pipe[0], allowedMs);
  kill(-keeper, SIGKILL);
  sys::RetryAfterSignal(-1, waitpid, keeper, nullptr, 0);
  if (status && *status < 0)
    return refuse(-*status);

  CompilerExit exit{readAll(out), readAll(errors), "", status == 0};
  if (!status)
    exit.death =
        formatv("ran past its limit of {0:F1} s (limits.compilerMilliseconds)",
                allowedMs / 1000.0);
  else if (std::max(exit.output.size(), exit.errors.size()) >=
           launch.outputBytes)
    exit.death = formatv(
        "printed more than its limit of {0} MB (limits.printedMegabytes)",
        launch.outputBytes >> 20);
  else if (!exit.succeeded &&
           (StringRef(exit.errors).contains("bad_alloc") ||
            StringRef(exit.errors).contains("out of memory")))
    exit.death = formatv(
        "ran past its limit of {0} MB of memory (limits.memoryMegabytes)",
        launch.memoryBytes >> 20);
  else
    exit.death = describeDeath(*status);
  return exit;
}

} // namespace tlsp
