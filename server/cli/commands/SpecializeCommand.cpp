#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/edit/TextEdits.h"
#include "server/ide/specialize/Specialize.h"

using namespace llvm;

namespace tlsp::cli {

static Outcome specialize(Job &job, const Options &options) {
  auto fail = [&](const Twine &why) {
    return Outcome::failure(job.input.name + ": " + why);
  };
  if (job.isBytecode && options.write)
    return fail("bytecode is never rewritten as text");
  OpenText &file = job.getOriginal();
  Expected<Statement *> function =
      findEntry(file.document, options.onlyFunction);
  Expected<Specialized> result =
      function ? specialize(file.linter, **function, options.inputs)
               : function.takeError();
  if (!result)
    return fail(toString(result.takeError()));
  if (const std::optional<Note> &refusal = result->refusal)
    return {.code = Unclean,
            .messages = file.describe(refusal->range.begin) + ": " +
                        formatError(refusal->message)};
  Outcome outcome = {.messages = describeLeftOut(file, result->notes),
                     .changed = !result->edits.empty()};
  if (!options.write && !options.diff)
    outcome.text = applyEdits(job.getText(), result->edits);
  else if (outcome.changed)
    job.deliver(std::move(result->edits), options, outcome);
  return outcome;
}

ExitCode runSpecialize(const Options &options,
                       const mlir::DialectRegistry &registry) {
  return runOnOneFile(options, registry,
                      [&](Job &job) { return specialize(job, options); });
}

} // namespace tlsp::cli
