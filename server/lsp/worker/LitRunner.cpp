#include "server/lsp/worker/LitRunner.h"
#include "server/settings/Allowance.h"

using namespace llvm;

namespace tlsp {

LitRunner::LitRunner(WorkerState &state)
    : state(state), pool(state.watch, 1, [&state](StringRef) {
        return serialize(runLitTest(state.linter));
      }) {
  schedule({});
}

void LitRunner::stop() {
  pool.stop();
  startAt = Clock::time_point::max();
}

void LitRunner::schedule(Clock::duration delay) {
  state.diagnostics.isLitDue =
      state.setup.publishes && wantsLitReport(state.linter);
  if (state.diagnostics.isLitDue)
    startAt = Clock::now() + delay;
  else
    state.diagnostics.lit = {};
}

bool LitRunner::advance() {
  if (startAt <= Clock::now()) {
    stop();
    pool.memoryLimit = getAllowedBytes(state.linter.settings.limits,
                                       state.document.getText().size());
    pool.add("");
  }
  if (!pool.getCurrent())
    return false;
  pool.advance([&](StringRef, Expected<std::string> result) {
    state.diagnostics.lit =
        deserialize<LitReport>(
            expectedToOptional(std::move(result)).value_or(""))
            .value_or(LitReport());
    state.diagnostics.isLitDue = false;
  });
  if (state.diagnostics.isLitDue)
    return false;
  stop();
  return true;
}

} // namespace tlsp
