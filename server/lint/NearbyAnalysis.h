// Early fold results for a few lines of a large unit, from an excerpt around
// them. They are to be shown until the unit's report is in, and have no fixes.

#ifndef TENSOR_LSP_SERVER_LINT_NEARBYANALYSIS_H
#define TENSOR_LSP_SERVER_LINT_NEARBYANALYSIS_H

#include "server/analysis/ReportCache.h"

namespace tlsp {

class Linter;

/// The lines around `spot` that one such analysis is for.
Range findLinesNear(llvm::StringRef text, Offset spot);

/// The findings and facts in `lines`, of an entry that has an outdated report.
/// Nothing if they rest on more than an excerpt and that report can tell.
std::optional<UnitReport>
analyzeNearby(Linter &linter, const ReportCache::Entry &entry, Range lines);

} // namespace tlsp

#endif
