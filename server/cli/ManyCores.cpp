#include "server/cli/ManyCores.h"
#include "server/fix/EditTransaction.h"
#include "server/lint/ForkedAnalyzer.h"
#include "server/lint/ReportFields.h"
#include "server/lint/mistakes/Repairs.h"
#include "server/settings/Allowance.h"

using namespace llvm;

namespace tlsp::cli {

static size_t countForks(const Linter &linter) {
  const Document &document = linter.document;
  return std::min<size_t>({linter.cores,
                           document.getText().size() / smallestShare,
                           document.getUnits().size()});
}

std::vector<Finding> checkAllOnAllCores(Linter &linter) {
  size_t forks = countForks(linter);
  if (forks < 2 || linter.isLitTest())
    return linter.checkAll();
  ReportCache reports(linter.document);
  ForkedAnalyzer analyzer(linter, reports, forks, /*withFacts=*/false);
  analyzer.run(/*focus=*/0, std::nullopt);
  for (analyzer.collect(); analyzer.isRunning(); analyzer.collect())
    analyzer.wait();

  std::vector<Finding> findings = linter.checkText();
  addRepairs(linter, findings, RepairGoal::Offer);
  for (const ReportCache::Entry &entry : reports.getAll())
    append_range(findings, linter.place(*entry.report, entry.range.begin));
  sortFindings(findings);
  return findings;
}

/// Each fork canonicalizes one part, and then checks its edits against its
/// drafts, while this process checks the text that all of them make. Nothing on
/// any fault.
static std::optional<Rewritten> canonicalizeInForks(Linter &linter,
                                                    size_t forks) {
  std::vector<Statement *> units = linter.document.getUnits();
  size_t size = linter.document.getText().size();
  EditTransaction transaction(linter);
  bool isChecking = false, hasDrafts = false;
  ForkPool pool(
      linter.document.getWorkspace().watch, forks, [&](StringRef item) {
        Watch::Task backstop(linter.document.getWorkspace().watch, Phase::Idle,
                             0, getAllowedMs(linter.settings.limits, size));
        // One that takes the place of a dead fork has no drafts to compare.
        if (isChecking || std::exchange(hasDrafts, true))
          return serialize(hasDrafts && transaction.vouches());
        size_t part = *deserialize<size_t>(item);
        for (Statement *unit : units)
          if ((unit->getBegin() + unit->range.size() / 2) * forks / size ==
              part)
            transaction.canonicalize(*unit);
        return serialize(transaction.joinWith({}));
      });
  pool.memoryLimit = getAllowedBytes(linter.settings.limits, size);

  Rewritten all;
  bool passes = true;
  for (size_t part = 0; part < forks; ++part)
    pool.add(serialize(part));
  pool.finish([&](StringRef, Expected<std::string> result) {
    auto part = deserialize<Rewritten>(
        expectedToOptional(std::move(result)).value_or(""));
    passes &= part.has_value();
    if (part) {
      append_range(all.edits, part->edits);
      append_range(all.leftOut, part->leftOut);
      all.unchecked += part->unchecked;
      all.unitsLeftOut += part->unitsLeftOut;
    }
  });
  all = transaction.joinWith(std::move(all));
  if (!passes || all.edits.empty())
    return passes ? std::optional(std::move(all)) : std::nullopt;
  isChecking = true;
  for (size_t part = 0; part < forks; ++part)
    pool.add("check");
  auto hear = [&](StringRef, Expected<std::string> result) {
    passes &= expectedToOptional(std::move(result)) == serialize(true);
  };
  pool.advance(hear);
  passes &= !errorToBool(linter.checkWatched(all.edits, {}, Checks::OfText));
  pool.finish(hear);
  // So that they end together, and not one after the other.
  pool.stop();
  return passes ? std::optional(std::move(all)) : std::nullopt;
}

Rewritten canonicalizeOnAllCores(Linter &linter) {
  size_t forks = countForks(linter);
  auto all = forks < 2 || linter.compiler.isOn()
                 ? std::nullopt
                 : canonicalizeInForks(linter, forks);
  return all ? std::move(*all) : canonicalize(linter);
}

} // namespace tlsp::cli
