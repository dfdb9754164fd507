#include "server/analysis/DocumentAnalysis.h"
#include "server/compiler/Acceptance.h"
#include "server/edit/Originals.h"
#include "server/process/ForkPool.h"
#include "server/settings/Allowance.h"
#include "server/syntax/Directives.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tlsp {

static constexpr Offset nowhere = UINT32_MAX;

Offset getOffset(mlir::Operation *op) {
  return op ? getNearestStatement(op)->getBegin() : 0;
}

ArrayRef<Range> DocumentAnalysis::getRunLines() const {
  return document.getDirectives().get(Directives::Run);
}

const HiddenCallers &DocumentAnalysis::getHiddenCallers() const {
  if (!cache->hiddenCallers)
    cache->hiddenCallers.emplace(document);
  return *cache->hiddenCallers;
}

Statement *findUnit(ArrayRef<Statement *> units, Offset offset) {
  const auto *found = partition_point(
      units, [&](Statement *unit) { return unit->getRange().end <= offset; });
  return found != units.end() && (*found)->getBegin() <= offset ? *found
                                                                : nullptr;
}

Statement *findUnit(const Document &document, Offset offset) {
  return findUnit(document.getUnits(), offset);
}

Statement *DocumentAnalysis::getUnitAt(Offset offset) const {
  if (!cache->units)
    cache->units = document.getUnits();
  return findUnit(*cache->units, offset);
}

bool DocumentAnalysis::hasErrors(const Statement &unit) const {
  std::optional<std::vector<Offset>> &errors = cache->errors;
  if (!errors) {
    errors.emplace();
    for (const Problem &problem : document.getProblems())
      errors->push_back(problem.range.begin);
  }
  auto first = lower_bound(*errors, unit.getBegin());
  return first != errors->end() && *first <= unit.getRange().end;
}

uint64_t DocumentAnalysis::getKey(const Statement &unit) const {
  auto [entry, isNew] = cache->keys.try_emplace(&unit);
  if (isNew)
    entry->second = xxh3_64bits(unit.getRange().in(document.getText()));
  return entry->second;
}

Error DocumentAnalysis::runWatched(Phase phase, uint64_t key, size_t bytes,
                                   StringRef what,
                                   function_ref<Error()> work) const {
  Watch &watch = document.getWorkspace().watch;
  if (auto earlier = watch.findCrashes(phase, key); !earlier.empty())
    return createStringError(what + " " + earlier.begin()->cause);
  Watch::Task task(watch, phase, key, settings.limits.getFoldMs(bytes));
  return work();
}

static bool isPinnedOn(const CrashRecord &crash, const Rewrite &rewrite,
                       Offset unitBegin) {
  return crash.rewrite ==
             rewrite.name.take_front(sizeof Activity::rewrite - 1) &&
         crash.offset == getOffset(rewrite.origin) - unitBegin;
}

Expected<Canonicalized>
DocumentAnalysis::trace(Statement &unit, CanonicalizeOptions options,
                        std::optional<uint64_t> ownKey) const {
  uint64_t key = ownKey ? *ownKey : getKey(unit);
  constexpr ptrdiff_t maxCrashes = 4;
  constexpr size_t largeUnitBytes = 128 << 10;
  Watch &watch = document.getWorkspace().watch;
  SmallVector<CrashRecord> crashes(watch.findCrashes(Phase::Rewrite, key));
  auto isPlaced = [](const CrashRecord &each) {
    return each.offset != nowhere;
  };
  if (!crashes.empty() && (count_if(crashes, isPlaced) >= maxCrashes ||
                           crashes.back().rewrite.empty()))
    return createStringError("canonicalization " + crashes.back().cause);

  const Limits &limits = settings.limits;
  uint32_t allowedMs = limits.getFoldMs(unit.range.size());
  Offset begin = unit.getBegin();
  if (!crashes.empty()) {
    // A function that hangs again and again must not cost a full wait each
    // time.
    allowedMs -= limits.getFoldMs(0) * 7 / 8;
    options.allow = [&, allow = options.allow](const Rewrite &rewrite) {
      return (!allow || allow(rewrite)) &&
             none_of(crashes, [&](const CrashRecord &crash) {
               return isPinnedOn(crash, rewrite, begin);
             });
    };
  }
  Watch::Task task(watch, Phase::Rewrite, key, allowedMs);
  // Finding each op's place takes a tenth of the time, so a large unit does it
  // only once it has killed a process.
  bool findsPlaces = unit.range.size() < largeUnitBytes || !crashes.empty();
  mlir::Operation *origin = nullptr;
  Offset offset = nowhere;
  options.onAttempt = [&, next = options.onAttempt](const Rewrite &rewrite) {
    if (findsPlaces && std::exchange(origin, rewrite.origin) != rewrite.origin)
      offset = getOffset(origin) - begin;
    task.attempt(offset, rewrite.name);
    if (next)
      next(rewrite);
  };
  Canonicalized run = canonicalizer.run(unit.op, options);
  if (run.hasGivenUp)
    return createStringError("we stopped canonicalizing it after " +
                             Twine(run.steps.size()) + " rewrites");
  for (Fault &fault : run.faults)
    if (fault.kind == Fault::Kind::Endless && !failsStockPass(unit))
      fault.kind = Fault::Kind::Unproven;
  return run;
}

bool DocumentAnalysis::failsStockPass(Statement &unit) const {
  constexpr int64_t leastRewrites = 5000;
  // Nobody would be left to hear the answer.
  if (!document.getWorkspace().watch.isSupervised())
    return true;
  uint64_t key = getKey(unit) + 1;
  auto [entry, isNew] = cache->stockFailures.try_emplace(key);
  auto runStock = [&]() -> Error {
    return canonicalizer.stockPassEnds(unit.op,
                                       leastRewrites + unit.range.size())
               ? Error::success()
               : createStringError("it does not end");
  };
  if (isNew)
    entry->second = errorToBool(
        runWatched(Phase::Rewrite, key, unit.range.size(), "", runStock));
  return entry->second;
}

bool DocumentAnalysis::isStockToBlame(Statement &unit) const {
  Watch &watch = document.getWorkspace().watch;
  // A run that we had to stop may only be slow.
  auto hasCrashed = [&](uint64_t key) {
    return !all_of(watch.findCrashes(Phase::Rewrite, key),
                   std::mem_fn(&CrashRecord::wasStopped));
  };
  uint64_t key = getKey(unit);
  return hasCrashed(key) && failsStockPass(unit) &&
         (hasCrashed(key + 1) ||
          watch.findCrashes(Phase::Rewrite, key + 1).empty());
}

std::vector<Note> DocumentAnalysis::describeCrashes(Statement &unit) const {
  std::vector<Note> notes;
  Watch &watch = document.getWorkspace().watch;
  for (const CrashRecord &crash :
       watch.findCrashes(Phase::Rewrite, getKey(unit))) {
    if (crash.rewrite.empty() || crash.offset == nowhere)
      continue;
    Note note = {document.getStatementAt(unit.getBegin() + crash.offset)
                     .getOpNameRange(),
                 (!crash.wasStopped && isStockToBlame(unit)
                      ? "--canonicalize would crash or hang here: "
                      : "a rewrite was not checked, and is left out: ") +
                     crash.rewrite + " " + crash.cause};
    if (!is_contained(notes, note))
      notes.push_back(std::move(note));
  }
  return notes;
}

Expected<std::vector<TextEdit>>
DocumentAnalysis::buildWatched(Statement &unit, const Draft &draft) const {
  std::optional<EditBuilder> &builder = cache->editBuilder;
  if (!builder)
    builder.emplace(document);
  std::vector<TextEdit> edits;
  if (Error error =
          runWatched(Phase::Print, getKey(unit), unit.getSection().range.size(),
                     "printing the result",
                     [&] { return builder->build(draft).moveInto(edits); }))
    return error;
  return edits;
}

/// A fork only confirms. What it does not pass is checked here again, for the
/// message.
Error DocumentAnalysis::checkOnTwoCores(ArrayRef<TextEdit> edits,
                                        ArrayRef<const Draft *> drafts) const {
  size_t size = document.getText().size();
  Watch &watch = document.getWorkspace().watch;
  ForkPool pool(watch, 1, [&](StringRef) {
    Watch::Task task(watch, Phase::Idle, 0, settings.limits.getFoldMs(size));
    return toString(checkEdits(document, edits, drafts, Checks::OfDrafts));
  });
  pool.memoryLimit = getAllowedBytes(settings.limits, size);
  pool.add("check");
  bool passes = false;
  auto hear = [&](StringRef, Expected<std::string> complaint) {
    passes = expectedToOptional(std::move(complaint)) == "";
  };
  pool.advance(hear);
  bool textPasses =
      !errorToBool(checkEdits(document, edits, drafts, Checks::OfText));
  pool.finish(hear);
  return passes && textPasses ? Error::success()
                              : checkEdits(document, edits, drafts);
}

Error DocumentAnalysis::checkWatched(ArrayRef<TextEdit> edits,
                                     ArrayRef<const Draft *> drafts,
                                     Checks checks) const {
  size_t size = document.getText().size();
  uint64_t key = size;
  for (const TextEdit &edit : edits)
    key = stable_hash_combine(key, edit.range.begin, edit.range.end,
                              xxh3_64bits(edit.text));
  if (Error error =
          runWatched(Phase::Print, key, size, "checking the result", [&] {
            return checks == Checks::All && !drafts.empty() && cores > 1 &&
                           size >= 2 * smallestShare
                       ? checkOnTwoCores(edits, drafts)
                       : checkEdits(document, edits, drafts, checks);
          }))
    return error;
  // In an editor, a user may mend one error of several.
  return checkWithCompiler(document, settings, edits,
                           settings.hintsByDefault && drafts.empty());
}

} // namespace tlsp
