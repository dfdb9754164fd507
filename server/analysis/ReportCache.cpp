#include "server/analysis/ReportCache.h"
#include "server/analysis/HiddenCallers.h"
#include "server/analysis/SymbolRevision.h"
#include "server/model/Document.h"

using namespace llvm;

namespace tlsp {

std::optional<Range> moveAlong(Range range, Change change) {
  if (range.end <= change.begin)
    return range;
  if (range.begin >= change.oldEnd)
    return range.shifted(change.growth());
  return std::nullopt;
}

Offset getDistance(Range range, Offset offset) {
  Offset nearest = std::clamp(offset, range.begin, range.end);
  return std::max(nearest, offset) - std::min(nearest, offset);
}

ReportCache::ReportCache(const Document &document) : document(document) {
  update({});
}

/// A smaller unit's own report is hardly slower than early results.
static constexpr Offset largeUnitBytes = 256 << 10;

static void keepOutdated(ReportCache::Entry &entry,
                         MutableArrayRef<ReportCache::Entry> before,
                         Change change) {
  Offset begin = entry.range.begin;
  Offset oldBegin = begin > change.begin ? begin - change.growth() : begin;
  auto *old = partition_point(
      before, [&](const auto &each) { return each.range.begin < oldBegin; });
  if (old == before.end() || old->range.begin != oldBegin)
    return;
  if (old->range.contains(change.begin))
    entry.intactBytes = std::min(old->report ? UINT32_MAX : old->intactBytes,
                                 change.begin - oldBegin);
  entry.outdated = std::move(old->report ? old->report : old->outdated);
}

void ReportCache::update(Change change) {
  std::vector<Entry> before = std::exchange(entries, {});
  entries.reserve(before.size());
  auto old = before.begin();
  missing = 0;
  // A new string may name a function whose callers were all known.
  StringRef text = document.getText();
  std::optional<DenseSet<uint64_t>> inStrings;
  auto isNamedAnew = [&](uint64_t symbol) {
    if (!inStrings)
      inStrings =
          findSymbolsInStrings(text, {findLineStart(text, change.begin),
                                      findLineEnd(text, change.newEnd)});
    return inStrings->contains(symbol);
  };
  for (Statement *unit : document.getUnits()) {
    Entry entry{unit, unit->getRange(), unit->revision};
    while (old != before.end() && moveAlong(old->range, change) < entry.range)
      ++old;
    if (old != before.end() && old->report &&
        moveAlong(old->range, change) == entry.range &&
        old->revision == entry.revision &&
        none_of(old->report->symbolsRead, isNamedAnew) &&
        old->outsideRevision == getOutsideRevision(*unit, *old->report)) {
      entry.outsideRevision = old->outsideRevision;
      entry.report = std::move(old->report);
    }
    if (!entry.report && entry.range.size() >= largeUnitBytes)
      keepOutdated(entry, before, change);
    missing += !entry.report;
    entries.push_back(std::move(entry));
  }
}

uint64_t ReportCache::getOutsideRevision(Statement &unit,
                                         const UnitReport &report) const {
  return report.pointsOutside ? unit.getSection().revision
                              : getSymbolRevision(document, report.symbolsRead);
}

void ReportCache::add(const Entry &entry, UnitReport report) {
  missing -= !entry.report;
  edit(entry).outsideRevision = getOutsideRevision(*entry.unit, report);
  edit(entry).report = std::make_unique<UnitReport>(std::move(report));
  edit(entry).outdated.reset();
  edit(entry).nearby.reset();
}

void ReportCache::addNearby(const Entry &entry, Range lines,
                            std::optional<UnitReport> report) {
  edit(entry).nearbyLines = lines;
  edit(entry).nearby = report && !entry.report
                           ? std::make_unique<UnitReport>(std::move(*report))
                           : nullptr;
}

const ReportCache::Entry *ReportCache::findOutdated(Offset spot) const {
  ArrayRef<Entry> found = getTouching({spot, spot});
  return !found.empty() && found.back().outdated ? &found.back() : nullptr;
}

bool ReportCache::wantsNearby(Offset spot) const {
  const Entry *entry = findOutdated(spot);
  return entry && (entry->nearbyLines.empty() ||
                   !entry->nearbyLines.touches({spot, spot}));
}

bool ReportCache::hasNearby(Offset spot) const {
  const Entry *entry = findOutdated(spot);
  return entry && entry->nearby && !wantsNearby(spot);
}

ArrayRef<ReportCache::Entry> ReportCache::getTouching(Range range) const {
  const Entry *first = partition_point(getAll(), [&](const Entry &entry) {
    return entry.range.end < range.begin;
  });
  const Entry *last = partition_point(getAll(), [&](const Entry &entry) {
    return entry.range.begin <= range.end;
  });
  return {first, last};
}

const UnitReport *ReportCache::find(const Statement &unit) const {
  Offset begin = unit.getBegin();
  for (const Entry &entry : getTouching({begin, begin}))
    if (entry.unit == &unit)
      return entry.report.get();
  return nullptr;
}

bool ReportCache::hasAllTouching(Range range) const {
  ArrayRef<Entry> touching = getTouching(range);
  if (!missing || touching.size() == entries.size())
    return !missing;
  return all_of(touching, [](const Entry &entry) { return !!entry.report; });
}

} // namespace tlsp
