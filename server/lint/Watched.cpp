// Every call into MLIR goes through here, so that a crash or a hang is pinned
// on its cause and not repeated.

#include "server/lint/Engine.h"
#include "server/lint/Replay.h"
#include "server/lint/UnitContext.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tlsp {

static constexpr Offset nowhere = UINT32_MAX;

uint64_t getKey(const Linter &linter, const Statement &unit) {
  auto [entry, isNew] = linter.cache->keys.try_emplace(&unit);
  if (isNew)
    entry->second = xxh3_64bits(unit.getRange().in(linter.document.getText()));
  return entry->second;
}

Error runWatched(const Linter &linter, Phase phase, uint64_t key, size_t bytes,
                 StringRef what, function_ref<Error()> work) {
  Watch &watch = linter.document.getWorkspace().watch;
  if (auto earlier = watch.findCasualties(phase, key); !earlier.empty())
    return createStringError(what + " " + earlier.begin()->cause);
  Watch::Task task(watch, phase, key, linter.settings.limits.getFoldMs(bytes));
  return work();
}

static bool isPinnedOn(const Casualty &casualty, const Rewrite &rewrite,
                       Offset unitBegin) {
  return casualty.rewrite ==
             rewrite.name.take_front(sizeof Activity::rewrite - 1) &&
         casualty.offset == getOffset(rewrite.origin) - unitBegin;
}

Expected<Canonicalized> traceAs(const Linter &linter, Statement &unit,
                                uint64_t key, CanonicalizeOptions options) {
  constexpr ptrdiff_t maxCasualties = 4;
  constexpr size_t largeUnitBytes = 128 << 10;
  Watch &watch = linter.document.getWorkspace().watch;
  SmallVector<Casualty> casualties(watch.findCasualties(Phase::Rewrite, key));
  auto isPlaced = [](const Casualty &each) { return each.offset != nowhere; };
  if (!casualties.empty() && (count_if(casualties, isPlaced) >= maxCasualties ||
                              casualties.back().rewrite.empty()))
    return createStringError("canonicalization " + casualties.back().cause);

  const Limits &limits = linter.settings.limits;
  uint32_t allowedMs = limits.getFoldMs(unit.range.size());
  Offset begin = unit.getBegin();
  if (!casualties.empty()) {
    // A function that hangs again and again must not cost a full wait each
    // time.
    allowedMs -= limits.getFoldMs(0) * 7 / 8;
    options.allow = [&, allow = options.allow](const Rewrite &rewrite) {
      return (!allow || allow(rewrite)) &&
             none_of(casualties, [&](const Casualty &casualty) {
               return isPinnedOn(casualty, rewrite, begin);
             });
    };
  }
  Watch::Task task(watch, Phase::Rewrite, key, allowedMs);
  // Finding each op's place takes a tenth of the time, so a large unit does it
  // only once it has killed a process.
  bool findsPlaces = unit.range.size() < largeUnitBytes || !casualties.empty();
  mlir::Operation *origin = nullptr;
  Offset offset = nowhere;
  options.onAttempt = [&, next = options.onAttempt](const Rewrite &rewrite) {
    if (findsPlaces && std::exchange(origin, rewrite.origin) != rewrite.origin)
      offset = getOffset(origin) - begin;
    task.attempt(offset, rewrite.name);
    if (next)
      next(rewrite);
  };
  return linter.canonicalizer.run(unit.op, options);
}

Expected<Canonicalized> Linter::trace(Statement &unit,
                                      CanonicalizeOptions options) {
  return traceAs(*this, unit, getKey(*this, unit), std::move(options));
}

std::vector<Note> describeCasualties(const Linter &linter, Statement &unit) {
  std::vector<Note> notes;
  Watch &watch = linter.document.getWorkspace().watch;
  for (const Casualty &casualty :
       watch.findCasualties(Phase::Rewrite, getKey(linter, unit))) {
    if (casualty.rewrite.empty() || casualty.offset == nowhere)
      continue;
    Note note = {
        linter.document.getStatementAt(unit.getBegin() + casualty.offset)
            .getOpNameRange(),
        "--canonicalize would crash or hang here: " + casualty.rewrite + " " +
            casualty.cause};
    if (!is_contained(notes, note))
      notes.push_back(std::move(note));
  }
  return notes;
}

Expected<std::vector<TextEdit>>
buildWatched(const Linter &linter, Statement &unit, const Draft &draft) {
  std::optional<EditBuilder> &builder = linter.cache->editBuilder;
  if (!builder)
    builder.emplace(linter.document);
  std::vector<TextEdit> edits;
  if (Error error =
          runWatched(linter, Phase::Print, getKey(linter, unit),
                     unit.getSection().range.size(), "printing the result",
                     [&] { return builder->build(draft).moveInto(edits); }))
    return error;
  return edits;
}

Error checkWatched(const Linter &linter, ArrayRef<TextEdit> edits,
                   ArrayRef<const Draft *> drafts) {
  size_t size = linter.document.getText().size();
  uint64_t key = size;
  for (const TextEdit &edit : edits)
    key = stable_hash_combine(key, edit.range.begin, edit.range.end,
                              xxh3_64bits(edit.text));
  return runWatched(linter, Phase::Print, key, size, "checking the result",
                    [&] { return checkEdits(linter.document, edits, drafts); });
}

Expected<Draft> rewriteWatched(const Linter &linter, const Rule &rule,
                               FixContext &context,
                               ArrayRef<const Fix *> fixes) {
  std::optional<Draft> draft;
  uint64_t key =
      stable_hash_combine(getKey(linter, context.unit), xxh3_64bits(rule.name));
  if (Error error =
          runWatched(linter, Phase::Rewrite, key,
                     context.unit.getSection().range.size(), "the fix", [&] {
                       return rule.rewrite(context, fixes).moveInto(draft);
                     }))
    return error;
  return std::move(*draft);
}

} // namespace tlsp
