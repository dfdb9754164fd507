#include "server/cli/ManyCores.h"
#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/cli/report/Report.h"
#include "server/edit/TextEdits.h"
#include "server/ide/lit/LitTest.h"
#include "server/lint/Rule.h"

using namespace llvm;

namespace tlsp::cli {

/// When stdout carries IR or a diff, the report makes way.
static Stream getReportStream(const Options &options, ArrayRef<Input> inputs) {
  bool echoes = options.write && any_of(inputs, [](const Input &input) {
                  return input.path.empty();
                });
  return options.diff || echoes ? Stream::Err : Stream::Out;
}

static Counted count(const Finding &finding, bool isLitTest) {
  Counted counted{uint8_t(find(getRules(), finding.rule) - getRules().begin()),
                  finding.severity, Counted::Fixable::No};
  if (!finding.fixes.empty() && finding.fixes.front().automatic)
    counted.fixable = finding.fixes.front().safe && !isLitTest
                          ? Counted::Fixable::Safely
                          : Counted::Fixable::Unsafely;
  return counted;
}

static std::string format(const FileReport &report, Format format,
                          Painter paint) {
  switch (format) {
  case Format::Full:
    return formatFull(report, paint);
  case Format::Concise:
    return formatConcise(report, paint);
  case Format::Json:
    return formatJson(report);
  case Format::Sarif:
    return formatSarif(report);
  case Format::Github:
    return formatGithub(report);
  }
  llvm_unreachable("unknown format");
}

/// Gives the text whose findings remain.
static OpenText &fix(Job &job, OpenText &original, Rewritten &rewritten,
                     Outcome &outcome) {
  outcome.messages += describeLeftOut(original, rewritten.leftOut);
  outcome.fixed += rewritten.fixed;
  return rewritten.edits.empty()
             ? original
             : job.open(applyEdits(original.text, rewritten.edits));
}

static void addFailingChecks(const OpenText &file,
                             std::vector<Finding> &findings, Outcome &outcome) {
  if (!wantsLitReport(file.linter))
    return;
  LitReport report = runLitTest(file.linter);
  append_range(findings, report.findings);
  sortFindings(findings);
  for (const RunVerdict &verdict : report.verdicts)
    if (!verdict.whyUnknown.empty())
      outcome.messages +=
          formatNote(file.input.name + ": " + verdict.describe());
}

static void report(Job &job, OpenText &file, const Options &options,
                   Painter paint, Outcome &outcome) {
  std::vector<Finding> findings = checkAllOnAllCores(file.linter);
  addFailingChecks(file, findings, outcome);
  if (job.isBytecode && !findings.empty())
    outcome.messages +=
        formatNote(job.input.name + " is bytecode, which is never fixed; the "
                                    "lines are those of its printed form");
  bool isLitTest = file.linter.isLitTest();
  for (Finding &finding : findings) {
    if (job.isBytecode)
      finding.fixes.clear();
    if (finding.severity != Severity::Hint)
      outcome.code = Unclean;
    outcome.otherUnchecked += finding.givesUp;
    outcome.findings.push_back(count(finding, isLitTest));
  }
  for (const auto &group : file.linter.compiler.judgesAll()
                               ? std::vector<Document::Unchecked>()
                               : file.document.getUnchecked())
    (group.doubt == Doubt::UnknownOp ? outcome.uncheckedOps
                                     : outcome.otherUnchecked) += group.count;
  if (!options.statistics)
    outcome.report += format({file, findings}, options.format, paint);
}

static Outcome check(Job &job, const Options &options, Painter paint) {
  Outcome outcome;
  std::vector<TextEdit> edits;
  uint32_t firstLine = 0;
  job.forEachPart([&](OpenText &part, Offset begin) {
    Rewritten rewritten;
    if ((options.write || options.diff) && !job.isBytecode)
      rewritten = fixAll(part.linter, options.unsafeFixes);
    OpenText &file = fix(job, part, rewritten, outcome);
    appendEdits(edits, std::move(rewritten.edits), begin);
    file.firstLine = firstLine;
    file.earlierFixes = count_if(outcome.findings, [](Counted finding) {
      return finding.fixable != Counted::Fixable::No;
    });
    report(job, file, options, paint, outcome);
    if (part.text.size() < job.getText().size())
      firstLine += file.getLines().getLine(file.text.size());
  });
  outcome.changed = !edits.empty();
  if (outcome.changed)
    job.deliver(std::move(edits), options, outcome);
  return outcome;
}

/// The findings of a file that could not be written are those of its old text.
static void recheckUnwritten(const mlir::DialectRegistry &registry,
                             ArrayRef<Input> inputs, Options options,
                             Painter paint, MutableArrayRef<Outcome> outcomes) {
  std::vector<const Input *> unwritten;
  for (auto [input, outcome] : zip(inputs, outcomes))
    if (outcome.replaces)
      unwritten.push_back(&input);
  options.write = false;
  std::vector<Outcome> again =
      runInWorkers(registry, unwritten, options.jobs,
                   [&](Job &job) { return check(job, options, paint); });
  for (auto [input, outcome] : zip(unwritten, again)) {
    Outcome &first = outcomes[input - inputs.begin()];
    outcome.code = Failure;
    outcome.messages = std::move(first.messages);
    first = std::move(outcome);
  }
}

static void printReport(const Inputs &inputs, ArrayRef<Outcome> outcomes,
                        const Options &options, raw_ostream &out) {
  if (options.statistics)
    printStatistics(outcomes, options.format, out);
  else if (options.format == Format::Json)
    printJson(outcomes, out);
  else if (options.format == Format::Sarif)
    printSarif(inputs, outcomes, options.server.version, out);
  else
    for (const Outcome &outcome : outcomes)
      out << outcome.report;
}

ExitCode runCheck(const Options &options,
                  const mlir::DialectRegistry &registry) {
  Inputs inputs = findInputs(options);
  sort(inputs.files, [](auto &a, auto &b) { return a.name < b.name; });
  Stream stream = getReportStream(options, inputs.files);
  Painter paint(stream);
  std::vector<Outcome> outcomes =
      runInWorkers(registry, inputs.getAll(), options.jobs,
                   [&](Job &job) { return check(job, options, paint); });
  recheckUnwritten(registry, inputs.files, options, paint, outcomes);

  printTexts(inputs, outcomes, /*echo=*/options.write && !options.diff);
  ExitCode code = getExitCode(inputs, outcomes);
  raw_ostream &out = stream == Stream::Out ? outs() : errs();
  printReport(inputs, outcomes, options, out);
  printMessages(outcomes);
  if (options.format == Format::Full || options.format == Format::Concise)
    printSummary(inputs, outcomes, options, paint, out);
  return code;
}

} // namespace tlsp::cli
