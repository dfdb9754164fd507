#ifndef TENSOR_LSP_SERVER_LSP_WORKER_NEARBYANALYZER_H
#define TENSOR_LSP_SERVER_LSP_WORKER_NEARBYANALYZER_H

#include "server/analysis/ReportCache.h"
#include "server/process/ForkPool.h"

namespace tlsp {

class Linter;

/// Runs `analyzeNearby` in a fork, for one spot at a time.
class NearbyAnalyzer {
public:
  NearbyAnalyzer(Linter &linter, ReportCache &reports);

  /// Starts work if it is idle, and the spot `wantsNearby`.
  void run(Offset spot);
  /// Call it before the text changes.
  void stop() { pool.stop(); }
  /// Takes in what the fork has sent; true if there is a new report.
  bool collect();
  bool isRunning() const { return pool.getCurrent(); }
  auto getSupervisors() { return pool.getSupervisors(); }

private:
  Linter &linter;
  ReportCache &reports;
  const ReportCache::Entry *entry = nullptr;
  Range lines;
  ForkPool pool;
};

} // namespace tlsp

#endif
