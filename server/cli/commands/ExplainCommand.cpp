#include "server/cli/Terminal.h"
#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/ide/passes/OpenDump.h"
#include "server/ide/preview/Explain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {

/// Takes `:LINE` or `:LINE:COL` off a path, unless a file has the whole name.
static SmallVector<uint32_t, 2> splitOffNumbers(StringRef &path) {
  SmallVector<uint32_t, 2> numbers;
  while (numbers.size() < 2 && !sys::fs::exists(path)) {
    // Compilers end a position with a colon, and people paste it.
    auto [rest, last] = path.rtrim(':').rsplit(':');
    uint32_t number;
    if (last.getAsInteger(10, number))
      break;
    numbers.insert(numbers.begin(), number);
    path = rest;
  }
  return numbers;
}

static void write(const Explanation &explanation, const OpenText &file,
                  raw_ostream &out) {
  Painter paint(Stream::Out);
  out << paint(Ink::Bold, file.describe(explanation.range.begin) + ": " +
                              neutralize(explanation.subject))
      << "\n";
  if (explanation.steps.empty())
    out << "No rewrite applies.\n";
  for (auto [index, step] : enumerate(explanation.steps)) {
    out << "\n"
        << paint(Ink::Bold,
                 formatv("Step {0}: {1}", index + 1, neutralize(step.pattern)))
        << formatv(" on {0} (line {1})\n", neutralize(step.op),
                   file.locate(step.range.begin).line);
    for (StringRef line : split(StringRef(step.diff).rtrim('\n'), '\n'))
      out << paint.diff(neutralize(line.rtrim('\r')) + "\n");
  }
  if (explanation.omittedSteps)
    out << "\nAnd " << countOf(explanation.omittedSteps, "more step")
        << "; name a line to see those of one op.\n";
  if (!explanation.steps.empty() && !explanation.reasons.empty())
    out << "\n";
  for (const Note &reason : explanation.reasons)
    out << file.describe(reason.range.begin) << ": "
        << paint(Ink::Cyan, "note:") << " " << neutralize(reason.message)
        << "\n";
  for (StringRef reproducer : explanation.reproducers) {
    out << "\n" << paint(Ink::Bold, "A file that reproduces it:") << "\n";
    for (StringRef line : split(reproducer.rtrim('\n'), '\n'))
      out << neutralize(line) << "\n";
  }
}

/// Empty unless the offset is on an op of a dump.
static std::string describeHistory(OpenText &file, Offset offset) {
  std::string text;
  if (auto dump = OpenDump::open(file.linter, file.input.path))
    for (const std::string &line : dump->describeHistory(offset, Markup()))
      text += neutralize(line) + "\n";
  if (text.empty())
    return text;
  return Painter(Stream::Out)(Ink::Bold, file.describe(offset) +
                                             ": in the dump's passes") +
         "\n" + text;
}

static Outcome explainFile(Job &job, ArrayRef<uint32_t> numbers,
                           ExplainScope scope) {
  OpenText &file = job.getOriginal();
  std::optional<Offset> offset;
  if (!numbers.empty()) {
    const LineIndex &lines = file.getLines();
    if (is_contained(numbers, 0u))
      return Outcome::failure("lines and columns count from 1");
    if (numbers[0] > lines.getLineCount())
      return Outcome::failure(job.input.name + " has no line " +
                              Twine(numbers[0]));
    uint32_t column = numbers.size() > 1 ? numbers[1] : 1;
    offset = lines.getOffset({numbers[0] - 1, column - 1}, Encoding::Utf32);
  }
  Outcome outcome;
  if (offset)
    outcome.text = describeHistory(file, *offset);
  auto explanations = explain(file.linter, offset, scope);
  if (!outcome.text.empty()) {
    if (errorToBool(explanations.takeError()))
      return outcome;
    outcome.text += "\n";
  }
  if (!explanations)
    return Outcome::failure((offset ? file.describe(*offset) : job.input.name) +
                            ": " + toString(explanations.takeError()));
  raw_string_ostream out(outcome.text);
  ListSeparator blankLine("\n");
  for (const Explanation &explanation : *explanations)
    write(explanation, file, out << blankLine);
  if (explanations->empty())
    outcome.messages = formatNote(job.input.name + " has nothing to explain");
  return outcome;
}

ExitCode runExplain(Options options, const mlir::DialectRegistry &registry) {
  StringRef path = options.subject;
  SmallVector<uint32_t, 2> numbers = splitOffNumbers(path);
  if (sys::fs::is_directory(path)) {
    printError(path + " is a directory; name one file");
    return Failure;
  }
  options.paths = {path.str()};
  Inputs inputs = findInputs(options);
  ExplainScope scope =
      options.wholeFunction ? ExplainScope::Function : ExplainScope::Op;
  std::vector<Outcome> outcomes =
      runInWorkers(registry, inputs.getAll(), /*workers=*/1,
                   [&](Job &job) { return explainFile(job, numbers, scope); });
  printTexts(inputs, outcomes, /*echo=*/false);
  printMessages(outcomes);
  return getExitCode(inputs, outcomes);
}

} // namespace tlsp::cli
