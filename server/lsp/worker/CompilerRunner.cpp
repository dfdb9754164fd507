#include "server/lsp/worker/CompilerRunner.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {

constexpr auto idleDelay = 200ms;
/// How long a document that has just been opened waits for its first verdicts,
/// so as not to show errors that they overrule.
constexpr auto patience = 3s;

CompilerRunner::CompilerRunner(WorkerState &state)
    : state(state), pool(state.watch, 1, [this, &state](StringRef) {
        return state.linter.compiler.make(missing, Interest::All);
      }) {
  schedule(0ms, /*isAwaited=*/true);
}

void CompilerRunner::schedule(Clock::duration delay, bool isAwaited) {
  if (!state.linter.compiler.isOn())
    return;
  startAt = Clock::now() + delay;
  patientUntil = *startAt + patience;
  state.awaitsCompiler = isAwaited;
}

void CompilerRunner::stop() {
  pool.stop();
  startAt.reset();
  state.awaitsCompiler = false;
}

void CompilerRunner::follow(Change change) {
  state.linter.compiler.update(change);
  // Such a client would never hear of the verdicts.
  schedule(idleDelay, /*isAwaited=*/state.client.pullsDiagnostics() &&
                          !state.client.takesDiagnosticRefresh());
}

bool CompilerRunner::advance() {
  CompilerReports &reports = state.linter.compiler;
  if (startAt && *startAt <= Clock::now()) {
    startAt.reset();
    missing = reports.findMissing();
    pool.add("");
  }
  bool hasNews = false;
  if (pool.getCurrent())
    pool.advance([&](StringRef, Expected<std::string> result) {
      if (result)
        reports.take(*result);
      else
        reports.failure =
            "reading the compiler's answer " + toString(result.takeError());
      hasNews = true;
    });
  if (!hasNews)
    return state.awaitsCompiler && patientUntil <= Clock::now() &&
           std::exchange(state.awaitsCompiler, false);
  stop();
  if (!reports.failure.empty())
    state.send({.kind = Envelope::Kind::PluginError,
                .text = reports.failure + "; going on without it"});
  for (std::string feature : {"inlayHint", "codeLens"})
    if (state.client.supports("workspace." + feature + ".refreshSupport"))
      state.sendToEditor("workspace/" + feature + "/refresh", nullptr, true);
  return true;
}

} // namespace tlsp
