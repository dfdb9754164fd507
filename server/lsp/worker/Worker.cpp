#include "server/lsp/worker/Worker.h"
#include "dialect/ir/Registry.h"
#include "server/lint/ForkedAnalyzer.h"
#include "server/lsp/handlers/WorkspaceSymbols.h"
#include "server/lsp/protocol/Message.h"
#include "server/lsp/worker/CompilerRunner.h"
#include "server/lsp/worker/LitRunner.h"
#include "server/lsp/worker/NearbyAnalyzer.h"
#include "server/lsp/worker/RequestRunner.h"
#include "server/model/AliasUsers.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {
namespace {

constexpr Clock::time_point never = Clock::time_point::max();
/// Between publications while reports keep coming in.
constexpr auto publishInterval = 300ms;
/// With more units to go, the nearest are published without waiting for them.
constexpr size_t manyUnits = 50;
/// A single edit is analysed almost at once.
constexpr auto shortDelay = 8ms;
/// How long early results have the machine to themselves.
constexpr auto nearbyLead = 25ms;
/// The errors in this much of an edited alias's users are told at once, and the
/// others once no key has come for a while.
constexpr size_t promptRenewalBytes = 32 << 10;
constexpr auto catchUpDelay = 50ms;

class Worker {
public:
  Worker(WorkerSetup &setup, Workspace &workspace, Channel &front)
      : setup(setup), state(setup, workspace, front), requests(state),
        analyzer(state.linter, state.reports, /*forks=*/1, /*withFacts=*/true),
        nearby(state.linter, state.reports) {}

  void run();

private:
  void handle(const Envelope &envelope);
  void update(const Update &update);
  void catchUp();
  void planWaves(Clock::duration delay);
  void startWaves(Clock::duration delay);
  Clock::duration chooseDelay();
  void work();
  void askCompiler();
  void analyzeNearby();
  void analyze();
  void publish();
  void publishSecondWave();
  void sendStatus();
  void wait();

  WorkerSetup &setup;
  WorkerState state;
  RequestRunner requests;
  ForkedAnalyzer analyzer;
  NearbyAnalyzer nearby;
  LitRunner lit{state};
  CompilerRunner compiler{state};

  /// While pausing, it waits for forks to take their copies of the text.
  bool isPausing = false, paused = false;
  Clock::time_point analyzeAt = never, publishAt = never, pauseAt = never;
  Clock::time_point nearbyAt = never, catchUpAt = never;
  Offset editedAt = 0;
  /// The edits since the reports were last complete.
  unsigned hurriedEdits = 0;
  bool awaitsFirstReport = false;
  size_t unitsToAnalyze = 0;
  /// How many of the watch's the front knows.
  size_t toldCrashes = state.watch.crashes.size();
  uint64_t publishedHash = 0;
  int percentage = 100;
};

void Worker::run() {
  limitRenewal(state.document, promptRenewalBytes);
  state.diagnostics.check(state.linter);
  if (!setup.hasPublished && !setup.environment.options.litTest)
    publish();
  startWaves(0ms);
  while (!state.front->isClosed()) {
    while (std::optional<std::string> message = state.front->tryReceive())
      handle(Envelope::unpack(*message));
    if (!paused)
      work();
    while (toldCrashes < state.watch.crashes.size())
      state.send({.kind = Envelope::Kind::CrashRecord,
                  .text = serialize(state.watch.crashes[toldCrashes++])});
    wait();
  }
}

void Worker::handle(const Envelope &envelope) {
  Watch::Task task(state.watch, Phase::Idle, 0, getJobMs(setup));
  switch (envelope.kind) {
  case Envelope::Kind::Request:
    // An editor that can be told to pull again takes the first errors first.
    if (setup.environment.features.handlers[envelope.number].method !=
            pullMethod ||
        !state.client.takesDiagnosticRefresh())
      catchUp();
    requests.add(envelope);
    if (state.diagnostics.missesSomeNear(setup.focus))
      publishAt = std::min(publishAt, Clock::now() + publishInterval);
    sendStatus();
    return state.send({Envelope::Kind::Ready});
  case Envelope::Kind::Cancel:
    return requests.cancel(envelope.ticket);
  case Envelope::Kind::ListSymbols:
    state.send({.kind = Envelope::Kind::Symbols,
                .text = serialize(listSymbols(state.makeRequest({})))});
    return state.send({Envelope::Kind::Ready});
  case Envelope::Kind::Pause:
    pauseAt = requests.getEndOfGrace();
    return;
  default:
    return update(*deserialize<Update>(envelope.text));
  }
}

void Worker::update(const Update &update) {
  setup.version = update.version;
  setup.focus = editedAt = update.change.begin;
  StringRef text(reinterpret_cast<const char *>(update.address), update.size);
  setup.lines.update(text, update.change);
  state.document.update(text, update.change);
  state.linter.update();
  state.dump.reset();
  state.diagnostics.follow(update.change);
  compiler.follow(update.change);
  if (!update.continues) {
    state.diagnostics.check(state.linter);
    if (!setup.environment.options.litTest)
      publish();
  }
  state.reports.update(update.change);
  if (update.continues)
    return state.send({Envelope::Kind::Paused});
  paused = false;
  lit.schedule();
  if (isBehind(state.document))
    catchUpAt = Clock::now() + catchUpDelay;
  else if (setup.publishes && state.reports.wantsNearby(setup.focus))
    nearbyAt = Clock::now() + shortDelay;
  startWaves(chooseDelay());
}

/// While keys keep coming, work that the next would throw away is put off, the
/// more so the more there is of it.
Clock::duration Worker::chooseDelay() {
  if (++hurriedEdits <= 2)
    return shortDelay;
  size_t bytes = 0;
  for (const ReportCache::Entry &entry : state.reports.getAll())
    bytes += entry.report ? 0 : entry.range.size();
  return std::clamp<Clock::duration>(bytes * 25ns, 25ms, 150ms);
}

void Worker::catchUp() {
  if (std::exchange(catchUpAt, never) == never)
    return;
  tlsp::catchUp(state.document);
  state.linter.update();
  state.diagnostics.check(state.linter);
  state.reports.update({});
  planWaves(0ms);
  if (!setup.environment.options.litTest)
    publishSecondWave();
}

void Worker::planWaves(Clock::duration delay) {
  unitsToAnalyze = state.reports.countMissing();
  awaitsFirstReport = true;
  // With nothing to analyse, a comment may still have changed what is shown.
  analyzeAt = unitsToAnalyze && setup.publishes ? Clock::now() + delay : never;
  publishAt = unitsToAnalyze ? never : Clock::now() + delay;
}

void Worker::startWaves(Clock::duration delay) {
  if (catchUpAt == never)
    planWaves(delay);
  sendStatus();
  state.send({Envelope::Kind::Ready});
}

void Worker::work() {
  Watch::Task task(state.watch, Phase::Idle, 0, getJobMs(setup));
  if (pauseAt == never && catchUpAt <= Clock::now())
    catchUp();
  if (pauseAt > Clock::now() && catchUpAt == never) {
    askCompiler();
    analyzeNearby();
    analyze();
    if (lit.advance())
      publishAt = Clock::now();
  }
  if (pauseAt == never && publishAt <= Clock::now())
    publishSecondWave();
  requests.advance();
  isPausing = pauseAt != never && (requests.empty() || pauseAt <= Clock::now());
  if (isPausing && requests.releaseText()) {
    analyzer.stop();
    nearby.stop();
    lit.stop();
    compiler.stop();
    isPausing = false;
    paused = true;
    analyzeAt = nearbyAt = catchUpAt = publishAt = pauseAt = never;
    return state.send({Envelope::Kind::Paused});
  }
  sendStatus();
}

void Worker::askCompiler() {
  if (pauseAt != never || !compiler.advance())
    return;
  state.diagnostics.check(state.linter);
  if (state.client.takesDiagnosticRefresh() && state.client.pullsDiagnostics())
    state.sendToEditor("workspace/diagnostic/refresh", nullptr, true);
  else if (!setup.environment.options.litTest || !state.reports.countMissing())
    publishSecondWave();
}

void Worker::analyzeNearby() {
  if (nearby.collect()) {
    // Before another spot's results can take their place.
    requests.advance();
    if (!setup.environment.options.litTest)
      publishAt = Clock::now();
  }
  std::optional<Offset> spot = requests.findAwaitedSpot();
  if (nearby.isRunning())
    return;
  if (!spot && nearbyAt <= Clock::now() && pauseAt == never) {
    nearbyAt = never;
    spot = editedAt;
  }
  if (spot)
    nearby.run(*spot);
  if (nearby.isRunning())
    analyzeAt = std::max(analyzeAt, Clock::now() + nearbyLead);
}

void Worker::analyze() {
  bool wasRunning = analyzer.isRunning(), hasNews = analyzer.collect();
  std::optional<Range> awaited = requests.findMostUrgent();
  if (wasRunning || awaited ||
      (analyzeAt <= Clock::now() && pauseAt == never)) {
    analyzeAt = never;
    analyzer.run(setup.focus, awaited);
    hasNews |= analyzer.collect();
  }
  size_t missing = state.reports.countMissing();
  if (!hasNews || (missing && setup.environment.options.litTest))
    return;
  bool isFirst = std::exchange(awaitsFirstReport, false);
  bool isUrgent = !missing || (isFirst && missing > manyUnits);
  publishAt =
      std::min(publishAt, Clock::now() + (isUrgent ? 0ms : publishInterval));
}

void Worker::publishSecondWave() {
  publishAt = never;
  if (!state.reports.countMissing())
    hurriedEdits = 0;
  state.diagnostics.choose(state.linter, state.reports, setup.focus);
  if (requests.takeOwedLenses())
    state.sendToEditor("workspace/codeLens/refresh", nullptr, true);
  if (!state.client.pullsDiagnostics())
    publish();
  else if (requests.takeOwedRefresh())
    state.sendToEditor("workspace/diagnostic/refresh", nullptr, true);
}

void Worker::publish() {
  if (!setup.publishes || state.client.pullsDiagnostics() ||
      state.awaitsCompiler)
    return;
  json::Object noParams;
  Request request = state.makeRequest(noParams);
  Reply params = Reply::stream([&](json::OStream &out) {
    out.object([&] {
      out.attributeArray("diagnostics",
                         [&] { state.diagnostics.write(out, request); });
      out.attribute("uri", setup.uri);
      out.attribute("version", setup.version);
    });
  });
  uint64_t hash = xxh3_64bits(params.json);
  if (std::exchange(publishedHash, hash) != hash)
    request.send("textDocument/publishDiagnostics", params, false);
}

void Worker::sendStatus() {
  bool rests = std::min({analyzeAt, publishAt, catchUpAt}) == never &&
               requests.empty() && !analyzer.isRunning() &&
               !nearby.isRunning() && !state.diagnostics.isLitDue &&
               !compiler.isBusy();
  size_t done =
      unitsToAnalyze - std::min(unitsToAnalyze, state.reports.countMissing());
  int now = rests ? 100 : done * 19 / std::max<size_t>(unitsToAnalyze, 1) * 5;
  if (std::exchange(percentage, now) != now)
    state.send({.kind = Envelope::Kind::Status, .number = now});
}

void Worker::wait() {
  if (state.front->hasMessage())
    return;
  Clock::time_point until = std::min(
      {isPausing ? never : pauseAt, requests.getDeadline(),
       pauseAt == never
           ? std::min({analyzeAt, publishAt, catchUpAt, compiler.getDeadline()})
           : never,
       pauseAt == never && !nearby.isRunning() ? nearbyAt : never});
  if (pauseAt == never)
    until = std::min(until, lit.getDeadline());
  int timeoutMs = -1;
  if (until != never)
    timeoutMs = std::max<int64_t>(0, (until - Clock::now() + 999us) / 1ms);
  pollfd front = state.front->getPollRequest();
  SmallVector<Supervisor *> forks = analyzer.getSupervisors();
  append_range(forks, lit.getSupervisors());
  append_range(forks, nearby.getSupervisors());
  append_range(forks, compiler.getSupervisors());
  append_range(forks, make_pointer_range(requests.supervisors));
  Supervisor::waitForAny(forks, front, timeoutMs);
}

/// Null if there are no plugins. One that cannot be loaded is left out.
std::unique_ptr<mlir::MLIRContext> loadPlugins(const WorkerSetup &setup,
                                               Channel &front, Watch &watch) {
  const Plugins &wanted = setup.configuration.plugins;
  if (!setup.loadsPlugins || wanted == Plugins())
    return nullptr;
  Watch::Task task(watch, Phase::Idle, loadingPluginsKey, getJobMs(setup));
  const mlir::DialectRegistry &registry = setup.environment.registry;
  if (auto whole = expectedToOptional(createContext(registry, wanted)))
    return std::move(*whole);

  // A failure may leave half a dialect behind, so each try has a new context.
  std::unique_ptr<mlir::MLIRContext> context;
  Plugins sound;
  Error failures = Error::success();
  for (auto kind : {&Plugins::dialectLibraries, &Plugins::passLibraries,
                    &Plugins::irdlFiles})
    for (const std::string &path : wanted.*kind) {
      (sound.*kind).push_back(path);
      if (Error error = createContext(registry, sound).moveInto(context)) {
        failures = joinErrors(std::move(failures), std::move(error));
        (sound.*kind).pop_back();
      }
    }
  if (failures)
    front.send(Envelope{.kind = Envelope::Kind::PluginError,
                        .text = toString(std::move(failures))}
                   .pack());
  return context;
}

} // namespace

void runWorker(WorkerSetup setup, Channel &front, Watch &watch) {
  // Each job is a task of its own, which starts this limit afresh.
  Watch::Task task(watch, Phase::Idle, 0, getJobMs(setup));
  std::unique_ptr<mlir::MLIRContext> own = loadPlugins(setup, front, watch);
  Workspace workspace(own ? *own : *setup.environment.context, watch);
  workspace.maxNesting = setup.configuration.settings.limits.nesting;
  Worker(setup, workspace, front).run();
}

} // namespace tlsp
