#include "server/lint/ForkedAnalyzer.h"
#include "mlir/IR/BuiltinOps.h"
#include "server/lint/Linter.h"
#include "server/lint/ReportFields.h"
#include "server/lint/UnitAnalysis.h"
#include "server/settings/Allowance.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {

/// A fork this young may well finish before another could start.
constexpr auto headStart = 30ms;

ForkedAnalyzer::ForkedAnalyzer(Linter &linter, ReportCache &reports,
                               unsigned forks, bool withFacts)
    : linter(linter), reports(reports),
      pool(linter.document.getWorkspace().watch, forks,
           [this, &linter, withFacts](StringRef item) {
             Watch::Task backstop(linter.document.getWorkspace().watch,
                                  Phase::Idle, 0,
                                  4 * linter.settings.limits.getFoldMs(
                                          linter.document.getText().size()));
             return serialize(linter.analyze(*getEntry(item).unit, withFacts));
           }) {}

const ReportCache::Entry &ForkedAnalyzer::getEntry(StringRef item) const {
  return reports.getAll()[*deserialize<size_t>(item)];
}

void ForkedAnalyzer::run(Offset focus, std::optional<Range> awaited) {
  if (isRunning() && awaited &&
      !awaited->touches(getEntry(*pool.getCurrent()).range) &&
      Clock::now() - started > headStart)
    stop();
  if (!isRunning() && reports.countMissing())
    start(focus, awaited.value_or(Range{focus, focus}));
}

void ForkedAnalyzer::start(Offset focus, Range first) {
  std::vector<std::tuple<bool, Offset, size_t>> ranked;
  for (auto [index, entry] : enumerate(reports.getAll()))
    if (!entry.report)
      ranked.emplace_back(!entry.range.touches(first),
                          getDistance(entry.range, focus), index);
  sort(ranked);
  for (auto [isLater, distance, index] : ranked)
    pool.add(serialize(index));
  // Patterns that are gathered here need not be gathered in every fork.
  mlir::OwningOpRef<mlir::ModuleOp> empty = mlir::ModuleOp::create(
      mlir::UnknownLoc::get(&linter.document.getWorkspace().context));
  linter.canonicalizer.run(*empty);
  pool.memoryLimit =
      getAllowedBytes(linter.settings.limits, linter.document.getText().size());
  started = Clock::now();
}

static UnitReport readReport(Statement &unit, Expected<std::string> result) {
  if (auto report = result ? deserialize<UnitReport>(*result) : std::nullopt)
    return std::move(*report);
  std::string cause =
      result ? "gave a damaged result" : toString(result.takeError());
  Note note = {unit.opName, "no fold results here: the analysis " + cause};
  return {.findings = {describeFailure(note, /*isOurs=*/true)},
          .complete = false};
}

bool ForkedAnalyzer::collect() {
  size_t missing = reports.countMissing();
  pool.advance([&](StringRef item, Expected<std::string> result) {
    const ReportCache::Entry &entry = getEntry(item);
    reports.add(entry, readReport(*entry.unit, std::move(result)));
  });
  if (!isRunning())
    stop();
  return reports.countMissing() < missing;
}

} // namespace tlsp
