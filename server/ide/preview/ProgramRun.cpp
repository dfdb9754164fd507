#include "server/ide/preview/ProgramRun.h"
#include "dialect/evaluate/RunFunction.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/edit/Originals.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace tlsp {

std::optional<Note> runWatched(const Document &document, Operation *function,
                               ArrayRef<Attribute> inputs, raw_ostream &out,
                               int64_t fuel, uint64_t key) {
  // Fuel ends a run long before this.
  constexpr uint32_t allowedMs = 600'000;
  Watch &watch = document.getWorkspace().watch;
  if (auto earlier = watch.findCrashes(Phase::Analyze, key); !earlier.empty())
    return Note{getNearestStatement(function)->getOpNameRange(),
                "the run " + earlier.begin()->cause};
  Watch::Task task(watch, Phase::Analyze, key, allowedMs);
  std::optional<RunFailure> failure = runFunction(function, inputs, out, fuel);
  if (!failure)
    return std::nullopt;
  Statement &statement = *getNearestStatement(failure->op);
  return Note{statement.getOpNameRange(),
              isStandIn(failure->op)
                  ? "cannot evaluate '" + document.getFullOpName(statement) +
                        "'"
                  : failure->message};
}

bool canRunAlone(const Statement &statement) {
  auto function = dyn_cast_if_present<FunctionOpInterface>(statement.op);
  return function && function->getName().getStringRef() == "func.func" &&
         !function.isExternal() &&
         !function.getFunctionBody().getNumArguments();
}

/// The first in the statement, or in its bodies.
static std::optional<Note> findError(const Document &document,
                                     Statement &statement) {
  for (Problem &problem : document.getProblems())
    if (statement.getRange().touches(problem.range))
      return Note{problem.range, std::move(problem.message)};
  return std::nullopt;
}

llvm::Expected<ProgramRun> runAlone(Document &document, Offset offset) {
  // Someone waits for it, and an editor has to show it.
  constexpr int64_t fuel = defaultRunFuel / 10;
  constexpr size_t maxOutput = 1 << 20;
  Statement *function =
      findFunction(document, findStatementOnLine(document, offset));
  if (!function || !canRunAlone(*function))
    return llvm::createStringError(
        "there is no function without arguments here");
  ProgramRun run{describe(document, *function), "",
                 findError(document, *function)};
  if (run.failure)
    return run;
  {
    SoundView view(document, function->getSection());
    if (!canRunAlone(*function))
      return llvm::createStringError(run.function +
                                     " rests on a statement with an error");
    llvm::raw_string_ostream out(run.output);
    run.failure = runWatched(document, function->op, {}, out, fuel,
                             llvm::xxh3_64bits(document.getText()) + offset);
  }
  if (run.failure)
    if (auto error = findError(
            document, document.getStatementAt(run.failure->range.begin)))
      run.failure = error;
  run.output = shorten(run.output, maxOutput);
  return run;
}

} // namespace tlsp
