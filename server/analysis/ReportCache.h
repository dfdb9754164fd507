#ifndef TENSOR_LSP_SERVER_ANALYSIS_REPORTCACHE_H
#define TENSOR_LSP_SERVER_ANALYSIS_REPORTCACHE_H

#include "server/analysis/UnitReport.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>

namespace tlsp {

class Document;
struct Statement;

/// The units of a document, each with its report for as long as that holds.
class ReportCache {
public:
  struct Entry {
    Statement *unit;
    Range range;
    uint32_t revision;
    /// Of what the report rests on in other units.
    uint64_t outsideRevision = 0;
    /// Null until it is in.
    std::unique_ptr<UnitReport> report;
    /// Until then a large unit keeps its last one. No edit since has come
    /// within `intactBytes` of its start.
    std::unique_ptr<UnitReport> outdated;
    Offset intactBytes = 0;
    /// Early results for `nearbyLines`; null if there are none to be had.
    std::unique_ptr<UnitReport> nearby;
    Range nearbyLines;
  };

  explicit ReportCache(const Document &document);

  /// Call it after each `Document::update`. No entry outlives it.
  void update(Change change);
  void add(const Entry &entry, UnitReport report);
  void addNearby(const Entry &entry, Range lines,
                 std::optional<UnitReport> report);

  /// In the order of the text.
  llvm::ArrayRef<Entry> getAll() const { return entries; }
  llvm::ArrayRef<Entry> getTouching(Range range) const;
  const UnitReport *find(const Statement &unit) const;

  /// The entry at `spot`, if it has an outdated report.
  const Entry *findOutdated(Offset spot) const;
  /// Whether early results there are worth asking for, and whether they are in.
  bool wantsNearby(Offset spot) const;
  bool hasNearby(Offset spot) const;

  size_t countMissing() const { return missing; }
  bool hasAllTouching(Range range) const;

private:
  uint64_t getOutsideRevision(Statement &unit, const UnitReport &report) const;
  Entry &edit(const Entry &entry) { return entries[&entry - entries.data()]; }

  const Document &document;
  std::vector<Entry> entries;
  size_t missing = 0;
};

/// Where `range` is after `change`; nothing if the change cut into it.
std::optional<Range> moveAlong(Range range, Change change);
/// The bytes between them; 0 if they touch.
Offset getDistance(Range range, Offset offset);

} // namespace tlsp

#endif
