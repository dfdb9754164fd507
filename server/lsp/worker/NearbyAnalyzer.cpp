#include "server/lsp/worker/NearbyAnalyzer.h"
#include "server/lint/Linter.h"
#include "server/lint/NearbyAnalysis.h"
#include "server/lint/ReportFields.h"
#include "server/settings/Allowance.h"

using namespace llvm;

namespace tlsp {

NearbyAnalyzer::NearbyAnalyzer(Linter &linter, ReportCache &reports)
    : linter(linter), reports(reports),
      pool(linter.document.getWorkspace().watch, 1, [this, &linter](StringRef) {
        Watch::Task backstop(linter.document.getWorkspace().watch, Phase::Idle,
                             0, linter.settings.limits.getFoldMs(0));
        std::optional<UnitReport> report = analyzeNearby(linter, *entry, lines);
        return report ? serialize(*report) : "";
      }) {}

void NearbyAnalyzer::run(Offset spot) {
  if (isRunning() || !reports.wantsNearby(spot))
    return;
  StringRef text = linter.document.getText();
  entry = reports.findOutdated(spot);
  lines = findLinesNear(text, spot);
  pool.memoryLimit = getAllowedBytes(linter.settings.limits, text.size());
  pool.add("");
  collect();
}

bool NearbyAnalyzer::collect() {
  bool hasNews = false;
  pool.advance([&](StringRef, Expected<std::string> result) {
    std::optional<UnitReport> report = deserialize<UnitReport>(
        expectedToOptional(std::move(result)).value_or(""));
    hasNews = report && !entry->report;
    reports.addNearby(*entry, lines, std::move(report));
  });
  if (!isRunning())
    stop();
  return hasNews;
}

} // namespace tlsp
