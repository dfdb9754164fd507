#include "server/worker/Analyzer.h"
#include "dialect/rewrite/Canonicalizer.h"
#include "mlir/IR/BuiltinOps.h"
#include "server/lint/Linter.h"
#include "server/lint/Rule.h"
#include "server/lint/Serialize.h"
#include "server/model/Document.h"
#include "server/settings/Settings.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {

/// A fork this young may well finish before another could start.
constexpr auto headStart = 30ms;
/// The linter gives up on a unit sooner; this ends a loop if it should not.
constexpr unsigned maxDeaths = 40;

void Analyzer::run(Offset focus, std::optional<Range> awaited) {
  if (fork && awaited && !awaited->touches(queue.front()->range) &&
      Clock::now() - started > headStart)
    stop();
  if (!fork && reports.countMissing())
    start(focus, awaited.value_or(Range{focus, focus}));
}

void Analyzer::start(Offset focus, Range first) {
  for (const Reports::Entry &entry : reports.getAll())
    if (!entry.report)
      queue.push_back(&entry);
  auto getRank = [&](const Reports::Entry *entry) {
    return std::pair(!entry->range.touches(first),
                     getDistance(entry->range, focus));
  };
  sort(queue,
       [&](auto *left, auto *right) { return getRank(left) < getRank(right); });
  // Patterns that are gathered here need not be gathered in every fork.
  mlir::OwningOpRef<mlir::ModuleOp> empty = mlir::ModuleOp::create(
      mlir::UnknownLoc::get(&linter.document.getWorkspace().context));
  linter.canonicalizer.run(*empty);

  Expected<Child *> child = forks.start([&](Channel &worker) {
    for (const Reports::Entry *entry : queue) {
      Watch::Task backstop(linter.document.getWorkspace().watch, Phase::Idle, 0,
                           4 * linter.settings.limits.getFoldMs(
                                   linter.document.getText().size()));
      worker.send(serialize(linter.analyze(*entry->unit, /*withFacts=*/true)));
    }
  });
  started = Clock::now();
  if (child) {
    fork = *child;
    return;
  }
  std::string cause = "failed: " + toString(child.takeError());
  for (const Reports::Entry *entry : std::exchange(queue, {}))
    giveUp(*entry, cause);
}

void Analyzer::stop() {
  forks.stop(fork);
  queue.clear();
}

bool Analyzer::collect() {
  while (fork && !queue.empty()) {
    std::optional<std::string> message = fork->getChannel().tryReceive();
    if (!message)
      break;
    if (std::optional<UnitReport> report = deserializeReport(*message))
      reports.add(*queue.front(), std::move(*report));
    else
      giveUp(*queue.front(), "gave a damaged result");
    queue.pop_front();
    hasNews = true;
  }
  if (queue.empty()) {
    stop();
  } else if (fork->hasEnded()) {
    if (!forks.learnFrom(*fork) ||
        reports.countDeath(*queue.front()) > maxDeaths)
      giveUp(*queue.front(), describeEnd(*fork));
    stop();
  }
  return std::exchange(hasNews, false);
}

void Analyzer::giveUp(const Reports::Entry &entry, const std::string &cause) {
  Finding finding{.rule = &rules::canonicalizerFault,
                  .severity = rules::canonicalizerFault.severity,
                  .range = entry.unit->opName,
                  .message = "no fold results here: the analysis " + cause};
  reports.add(entry, {.findings = {std::move(finding)}, .complete = false});
  hasNews = true;
}

} // namespace tlsp
