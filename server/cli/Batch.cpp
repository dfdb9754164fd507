#include "server/cli/Batch.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/worker/Allowance.h"
#include "server/worker/Child.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

/// Each restart reads the file again, so their number must be bounded.
constexpr size_t maxRestarts = 500;
/// A task that dies this often cannot be steered around.
constexpr ptrdiff_t maxRepeats = 3;

struct Worker {
  std::unique_ptr<Child> child;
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
  void handleDeath(Worker &worker);
  void finish(size_t job, Outcome outcome);

  const mlir::DialectRegistry &registry;
  ArrayRef<const Input *> inputs;
  Task task;
  /// The next job is the last.
  std::vector<size_t> queue;
  std::vector<std::vector<Casualty>> casualties;
  std::vector<Outcome> outcomes;
  size_t done = 0;
};

Pool::Pool(const mlir::DialectRegistry &registry,
           ArrayRef<const Input *> inputs, Task task)
    : registry(registry), inputs(inputs), task(task), casualties(inputs.size()),
      outcomes(inputs.size()) {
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
  if (!worker.child || *worker.plugins != profile.plugins) {
    worker = {.plugins = &profile.plugins};
    auto serve = [&](Channel &parent, Activity &activity) {
      Watch watch(activity, casualties[job]);
      serveJobs(parent, watch, registry, profile.plugins, inputs, task);
    };
    if (Error error = Child::spawn(serve).moveInto(worker.child))
      return error;
  }
  worker.job = job;
  worker.child->setMemoryLimit(
      getAllowedBytes(profile.settings.limits, inputs[job]->size));
  worker.child->getChannel().post(std::to_string(job));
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
  if (!worker.job && worker.child)
    worker.child->kill();
}

void Pool::finish(size_t job, Outcome outcome) {
  if (outcome.replaces) {
    std::string text = std::move(outcome.replacement);
    if (Error error = replaceSource(inputs[job]->path, outcome.oldHash, text)) {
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

void Pool::handleDeath(Worker &worker) {
  size_t job = *worker.job;
  Casualty casualty = worker.child->getCasualty().value_or(
      Casualty{.phase = Phase::Idle, .cause = "stopped"});
  bool wasUsed = std::exchange(worker, {}).isUsed;

  std::vector<Casualty> &known = casualties[job];
  auto isSame = [&](const Casualty &other) {
    return std::tie(other.phase, other.key, other.offset, other.rewrite) ==
           std::tie(casualty.phase, casualty.key, casualty.offset,
                    casualty.rewrite);
  };
  if (casualty.phase != Phase::Idle && known.size() < maxRestarts &&
      count_if(known, isSame) < maxRepeats)
    known.push_back(std::move(casualty));
  else if (!wasUsed)
    return finish(job, Outcome::failure(inputs[job]->name +
                                        ": gave up, because the worker " +
                                        casualty.cause));
  queue.push_back(job);
}

void Pool::attend(Worker &worker) {
  std::optional<std::string> message = worker.child->getChannel().tryReceive();
  if (!message) {
    if (worker.child->hasEnded()) {
      handleDeath(worker);
      assignNext(worker);
    }
    return;
  }
  size_t job = *std::exchange(worker.job, std::nullopt);
  Outcome outcome = Outcome::unpack(*message);
  worker.isUsed = true;
  // One file's casualties must not colour another's results.
  if (outcome.isLast || !casualties[job].empty())
    worker = {};
  assignNext(worker);
  finish(job, std::move(outcome));
}

std::vector<Outcome> Pool::run(unsigned size) {
  std::vector<Worker> workers(std::min<size_t>(size, inputs.size()));
  for (Worker &worker : workers)
    assignNext(worker);
  Progress progress(inputs.size());
  while (done < inputs.size()) {
    SmallVector<Child *> children;
    for (Worker &worker : workers)
      if (worker.job)
        children.push_back(worker.child.get());
    Child::waitForAny(children);
    for (Worker &worker : workers)
      if (worker.job)
        attend(worker);
    progress.show(done);
  }
  return std::move(outcomes);
}

} // namespace

std::vector<Outcome> runBatch(const mlir::DialectRegistry &registry,
                              ArrayRef<const Input *> inputs, unsigned workers,
                              Task task) {
  workers = hardware_concurrency(workers).compute_thread_count();
  auto runTask = [&](Job &job) {
    job.hasSpareCore = inputs.size() < workers;
    return task(job);
  };
  return Pool(registry, inputs, runTask).run(workers);
}

void printTexts(const Inputs &inputs, ArrayRef<Outcome> outcomes, bool echo) {
  if (echo)
    outs() << inputs.refusedText;
  bool endsLine = true;
  for (auto [input, outcome] : zip(inputs.files, outcomes)) {
    bool echoes = echo && outcome.text.empty() && !outcome.changed;
    StringRef text = echoes ? input.content : outcome.text;
    if (text.empty())
      continue;
    // A comment at the end of one file must not swallow the start of the next.
    outs() << (endsLine ? "" : "\n") << text;
    endsLine = text.ends_with("\n");
  }
  outs().flush();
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

} // namespace tlsp::cli
