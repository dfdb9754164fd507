#include "server/cli/WorkerPool.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/process/Supervisor.h"
#include "server/settings/Allowance.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

struct Worker {
  /// Of the file that it is working on.
  Watch watch;
  Supervisor supervisor{watch};
  const Plugins *plugins = nullptr;
  /// The index of the input that it is working on.
  std::optional<size_t> job;
  /// What it holds from other files may be to blame for a crash.
  bool isUsed = false;
};

class Pool {
public:
  Pool(const mlir::DialectRegistry &registry, ArrayRef<const Input *> inputs,
       Task task);

  std::vector<Outcome> run(unsigned size);

private:
  void assignNext(Worker &worker);
  Error assign(Worker &worker, size_t job);
  void attend(Worker &worker);
  void finish(size_t job, Outcome outcome);

  const mlir::DialectRegistry &registry;
  ArrayRef<const Input *> inputs;
  Task task;
  /// The next job is the last.
  std::vector<size_t> queue;
  std::vector<Outcome> outcomes;
  size_t done = 0;
};

Pool::Pool(const mlir::DialectRegistry &registry,
           ArrayRef<const Input *> inputs, Task task)
    : registry(registry), inputs(inputs), task(task), outcomes(inputs.size()) {
  append_range(queue, seq(inputs.size()));
  // Equal plugins stay together, and the largest files go first, so that no
  // worker is left alone with one at the end.
  sort(queue, [&](size_t a, size_t b) {
    return std::tie(inputs[a]->profile->plugins, inputs[a]->size, a) <
           std::tie(inputs[b]->profile->plugins, inputs[b]->size, b);
  });
}

Error Pool::assign(Worker &worker, size_t job) {
  const Profile &profile = *inputs[job]->profile;
  uint64_t memory = getAllowedBytes(profile.settings.limits, inputs[job]->size);
  if (!worker.supervisor.getChild() || *worker.plugins != profile.plugins) {
    worker.supervisor.stop();
    worker.plugins = &profile.plugins;
    worker.isUsed = false;
    auto serve = [&](Channel &parent) {
      serveJobs(parent, worker.watch, registry, profile.plugins, inputs, task);
    };
    if (Error error = worker.supervisor.start(serve, memory))
      return error;
  }
  worker.job = job;
  worker.supervisor.getChild()->setMemoryLimit(memory);
  worker.supervisor.post(std::to_string(job));
  return Error::success();
}

void Pool::assignNext(Worker &worker) {
  while (!worker.job && !queue.empty()) {
    size_t job = queue.back();
    queue.pop_back();
    if (Error error = assign(worker, job))
      finish(job, Outcome::failure(inputs[job]->name + ": " +
                                   toString(std::move(error))));
  }
  if (!worker.job)
    worker.supervisor.stop();
}

void Pool::finish(size_t job, Outcome outcome) {
  if (outcome.replaces) {
    if (Error error = editSource(inputs[job]->path, outcome.oldHash,
                                 std::exchange(outcome.edits, {}))) {
      outcome.code = Failure;
      outcome.messages +=
          formatError(inputs[job]->name +
                      " was left as it is: " + toString(std::move(error)));
    } else {
      outcome.replaces = false;
    }
  }
  outcomes[job] = std::move(outcome);
  ++done;
}

void Pool::attend(Worker &worker) {
  std::optional<std::string> message = worker.supervisor.receive();
  auto death = message ? std::nullopt : worker.supervisor.findDeath();
  if (!message && !death)
    return;
  size_t job = *std::exchange(worker.job, std::nullopt);
  if (death && (!death->isFinal || worker.isUsed)) {
    queue.push_back(job);
    return assignNext(worker);
  }
  Outcome outcome = death ? Outcome::failure(inputs[job]->name +
                                             ": gave up, because the worker " +
                                             death->crash.cause)
                          : *deserialize<Outcome>(*message);
  worker.isUsed = true;
  worker.watch.crashes.clear();
  worker.supervisor.beginJob();
  if (outcome.isLast)
    worker.supervisor.stop();
  assignNext(worker);
  finish(job, std::move(outcome));
}

std::vector<Outcome> Pool::run(unsigned size) {
  std::vector<Worker> workers(std::min<size_t>(size, inputs.size()));
  for (Worker &worker : workers)
    assignNext(worker);
  Progress progress(inputs.size());
  while (done < inputs.size()) {
    Supervisor::waitForAny(
        map_to_vector(workers, [](Worker &each) { return &each.supervisor; }));
    for (Worker &worker : workers)
      if (worker.job)
        attend(worker);
    progress.show(done);
  }
  return std::move(outcomes);
}

} // namespace

std::vector<Outcome> runInWorkers(const mlir::DialectRegistry &registry,
                                  ArrayRef<const Input *> inputs,
                                  unsigned workers, Task task) {
  workers = hardware_concurrency(workers).compute_thread_count();
  uint64_t total = 1;
  for (const Input *input : inputs)
    total += input->size;
  auto runTask = [&](Job &job) {
    job.cores = job.input.size * workers / total + 1;
    return task(job);
  };
  return Pool(registry, inputs, runTask).run(workers);
}

void printTexts(const Inputs &inputs, ArrayRef<Outcome> outcomes, bool echo) {
  if (echo)
    outs() << inputs.refusedText;
  std::vector<StringRef> patched;
  for (auto [input, outcome] : zip(inputs.files, outcomes))
    if (outcome.isDiff)
      patched.push_back(input.name);
  std::string root = findPatchRoot(patched);
  bool endsLine = true;
  for (auto [input, outcome] : zip(inputs.files, outcomes)) {
    bool echoes = echo && outcome.text.empty() && !outcome.changed;
    StringRef text = echoes ? input.content : outcome.text;
    if (text.empty())
      continue;
    // A comment at the end of one file must not swallow the start of the next.
    outs() << (endsLine ? "" : "\n");
    if (outcome.isDiff)
      outs() << Painter(Stream::Out).diff(formatPatchHeader(input.name, root));
    outs() << text;
    endsLine = text.ends_with("\n");
  }
  outs().flush();
  if (root != findPatchRoot({}))
    printNote("the diff reaches outside this directory; apply it in " + root);
}

void printMessages(ArrayRef<Outcome> outcomes) {
  outs().flush();
  StringSet<> printed;
  for (const Outcome &outcome : outcomes)
    if (printed.insert(outcome.messages).second)
      errs() << outcome.messages;
}

ExitCode getExitCode(const Inputs &inputs, ArrayRef<Outcome> outcomes) {
  ExitCode code = inputs.failures ? Failure : Clean;
  for (const Outcome &outcome : outcomes)
    code = std::max(code, outcome.code);
  return code;
}

ExitCode runOnOneFile(const Options &options,
                      const mlir::DialectRegistry &registry, Task task) {
  if (llvm::sys::fs::is_directory(options.paths.front())) {
    printError(options.paths.front() + " is a directory; name one file");
    return Failure;
  }
  Inputs inputs = findInputs(options);
  std::vector<Outcome> outcomes =
      runInWorkers(registry, inputs.getAll(), options.jobs, task);
  printTexts(inputs, outcomes, /*echo=*/options.write);
  printMessages(outcomes);
  return getExitCode(inputs, outcomes);
}

} // namespace tlsp::cli
