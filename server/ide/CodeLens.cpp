#include "server/ide/CodeLens.h"
#include "server/ide/ShortText.h"
#include "server/ide/lit/RunLine.h"
#include "server/ide/preview/ProgramRun.h"
#include "server/lint/Linter.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;

/// Empty if nothing folds.
static std::string summarize(const UnitReport &report) {
  std::vector<std::string> parts;
  if (report.castsFolded > 0)
    parts.push_back(count(report.castsFolded, "cast") +
                    (report.castsFolded == 1 ? " folds" : " fold"));
  if (report.opsAfter != report.opsBefore)
    parts.push_back(count(report.opsBefore, "op") +
                    (report.opsBefore == 1 ? " becomes " : " become ") +
                    std::to_string(report.opsAfter));
  bool changes = llvm::any_of(report.facts, [](const ValueFact &fact) {
    return !fact.after.empty() || fact.erased;
  });
  return parts.empty() && changes ? "Canonicalization changes this"
                                  : llvm::join(parts, ", ");
}

static void addRuns(Statement &statement, std::vector<CodeLens> &lenses) {
  if (canRunAlone(statement))
    lenses.push_back({statement.getOpNameRange(), "Run", "", /*runs=*/true});
  // A module with values of its own is one unit, with all of its functions.
  if (statement.op && statement.op->hasTrait<mlir::OpTrait::SymbolTable>())
    for (const auto &body : statement.bodies)
      for (const auto &inner : body->statements)
        addRuns(*inner, lenses);
}

std::vector<CodeLens> tlsp::getCodeLenses(const Linter &linter,
                                          FindReport findReport) {
  constexpr size_t maxTitleSize = 80;
  std::vector<CodeLens> lenses;
  for (const RunLine &line : readRunLines(linter)) {
    if (line.passFlags.empty())
      continue;
    std::string flags = llvm::join(line.passFlags, " ");
    lenses.push_back({line.range, "Preview " + shorten(flags, maxTitleSize),
                      line.getPipeline()});
  }
  for (Statement *unit : linter.document.getUnits()) {
    const UnitReport *report = findReport(*unit);
    std::string title = report && report->complete ? summarize(*report) : "";
    if (!title.empty())
      lenses.push_back({unit->getOpNameRange(), std::move(title)});
    addRuns(*unit, lenses);
  }
  return lenses;
}
