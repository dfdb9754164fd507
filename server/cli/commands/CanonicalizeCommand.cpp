#include "server/cli/ManyCores.h"
#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/cli/report/Report.h"
#include "server/edit/TextEdits.h"

using namespace llvm;

namespace tlsp::cli {

static bool printsText(const Options &options) {
  return !options.write && !options.diff && !options.listChanged;
}

static Outcome canonicalize(Job &job, const Options &options) {
  if (job.isBytecode && options.write)
    return Outcome::failure(job.input.name +
                            ": bytecode is never rewritten as text");
  Outcome outcome;
  std::vector<TextEdit> edits;
  job.forEachPart([&](OpenText &file, Offset begin) {
    // Its CHECK lines expect the IR as it is. --diff and --check tell of -i.
    if (!job.input.isNamed && !printsText(options) && file.linter.isLitTest()) {
      outcome.wasRead = false;
      return;
    }
    std::vector<Finding> errors = file.linter.checkText();
    erase_if(errors,
             [](auto &each) { return each.severity != Severity::Error; });
    Rewritten rewritten = canonicalizeOnAllCores(file.linter);
    outcome.messages += formatConcise({file, errors}, Painter(Stream::Err)) +
                        describeLeftOut(file, rewritten.leftOut);
    outcome.uncheckedSteps += rewritten.unchecked;
    if (!errors.empty() || rewritten.unitsLeftOut)
      outcome.code = Unclean;
    appendEdits(edits, std::move(rewritten.edits), begin);
  });
  outcome.changed = !edits.empty();
  if (outcome.changed && options.listChanged)
    outcome.code = Unclean;
  if (printsText(options))
    outcome.text = applyEdits(job.getText(), edits);
  else if (outcome.changed && (options.write || options.diff))
    job.deliver(std::move(edits), options, outcome);
  else if (outcome.changed)
    outcome.text = "Would canonicalize " + neutralize(job.input.name) + "\n";
  return outcome;
}

static size_t countPassedOver(ArrayRef<Outcome> outcomes) {
  return count_if(outcomes, [](const Outcome &outcome) {
    return !outcome.wasRead && outcome.code == Clean;
  });
}

static void printCounts(ArrayRef<Outcome> outcomes, const Options &options) {
  size_t changed = count_if(outcomes, [](const Outcome &outcome) {
    return outcome.changed && !outcome.replaces;
  });
  errs() << (options.write ? "Canonicalized " : "Would canonicalize ")
         << changed << " of " << countOf(outcomes.size(), "file") << ".\n";
}

ExitCode runCanonicalize(const Options &options,
                         const mlir::DialectRegistry &registry) {
  Inputs inputs = findInputs(options);
  std::vector<Outcome> outcomes =
      runInWorkers(registry, inputs.getAll(), options.jobs,
                   [&](Job &job) { return canonicalize(job, options); });
  printTexts(inputs, outcomes, /*echo=*/options.write || printsText(options));
  printMessages(outcomes);
  // One file's result needs no summing up, and a filter should be quiet.
  if (outcomes.size() > 1 && !printsText(options))
    printCounts(outcomes, options);
  uint64_t unchecked = 0;
  for (const Outcome &outcome : outcomes)
    unchecked += outcome.uncheckedSteps;
  if (unchecked)
    errs() << "The values of " << countOf(unchecked, "step")
           << " could not be checked.\n";
  if (size_t tests = countPassedOver(outcomes))
    errs() << "Passed over " << countOf(tests, "lit test")
           << "; name a file to canonicalize it.\n";
  return getExitCode(inputs, outcomes);
}

} // namespace tlsp::cli
