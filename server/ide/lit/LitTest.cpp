#include "server/ide/lit/LitTest.h"
#include "server/edit/TextEdits.h"
#include "server/ide/ShortText.h"
#include "server/ide/lit/CheckRepair.h"
#include "server/ide/lit/OptRun.h"
#include "server/ide/lit/RunLine.h"
#include "server/lint/Linter.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static constexpr size_t maxQuoteSize = 300;

std::string RunVerdict::describe() const {
  constexpr size_t maxReasonSize = 120;
  if (!whyUnknown.empty())
    return "FileCheck is not run: " + shorten(whyUnknown, maxReasonSize);
  return failures ? "FileCheck fails on " + count(failures, "line")
                  : "FileCheck passes";
}

bool tlsp::wantsLitReport(const Linter &linter) {
  const Settings &settings = linter.settings;
  return rules::failingCheck.isOn(settings) &&
         (settings.hintsByDefault || settings.select) &&
         llvm::any_of(linter.getRunLines(), [&](Range line) {
           return line.in(linter.document.getText()).contains("FileCheck");
         });
}

/// Like `runWatched`, with the time that passes may take.
static llvm::Error watch(const Linter &linter, StringRef what,
                         StringRef command,
                         llvm::function_ref<llvm::Error()> work) {
  constexpr uint32_t timeFactor = 10;
  StringRef text = linter.document.getText();
  Watch &watch = linter.document.getWorkspace().watch;
  uint64_t key = llvm::stable_hash_combine(llvm::xxh3_64bits(what),
                                           llvm::xxh3_64bits(command),
                                           llvm::xxh3_64bits(text));
  if (auto deaths = watch.findCrashes(Phase::Rewrite, key); !deaths.empty())
    return llvm::createStringError(what + " " + deaths.begin()->cause);
  Watch::Task task(watch, Phase::Rewrite, key,
                   timeFactor * linter.settings.limits.getFoldMs(text.size()));
  return work();
}

static llvm::Expected<std::string>
runTools(const Linter &linter, const TestCommand &command, std::string text) {
  for (const OptCommand &tool : command.tools)
    if (llvm::Error error = runOpt(linter, tool, text).moveInto(text))
      return error;
  return text;
}

namespace {
/// A RUN line with a verdict.
struct Test {
  TestCommand command;
  std::string output;
};

struct Runner {
  explicit Runner(const Linter &linter)
      : linter(linter), text(linter.document.getText()), file(text) {
    llvm::erase_if(runLines, std::not_fn(&RunLine::runsFileCheck));
    Offset begin = 0;
    for (const std::string &line : file.lines) {
      lines.push_back({begin, Offset(begin + line.size())});
      begin += line.size() + 1;
    }
  }

  llvm::Error run(const RunLine &line, RunVerdict &verdict);
  void addFinding(const CheckMatch &match, const CheckMatch::Failure &failure,
                  Range runLine);
  std::optional<Fix> makeFix() const;

  const Linter &linter;
  StringRef text;
  const CheckFile file;
  std::vector<RunLine> runLines = readRunLines(linter);
  std::vector<Range> lines;
  std::vector<Test> tests;
  /// The lines that pass under any of the RUN lines.
  std::set<unsigned> passed;
  LitReport report;
};
} // namespace

void Runner::addFinding(const CheckMatch &match,
                        const CheckMatch::Failure &failure, Range runLine) {
  const Rule &rule = rules::failingCheck;
  Range range = runLine;
  if (failure.line) {
    StringRef line = lines[*failure.line].in(text);
    StringRef check = line.substr(line.contains("//") ? line.find("//") : 0)
                          .ltrim("/ \t")
                          .rtrim();
    range = Range{0, Offset(check.size())}.shifted(check.data() - text.data());
  }
  Finding finding{&rule, rule.severity, range, failure.message};
  StringRef nearest = findNearestOutput(file, match, failure);
  if (!nearest.empty())
    finding.message +=
        (failure.type == llvm::Check::CheckNot ? "; the output has: "
                                               : "; the nearest output is: ") +
        shorten(nearest, maxQuoteSize);
  std::optional<Severity> severity = linter.judge(finding, 0);
  if (!severity || llvm::any_of(report.findings, [&](const Finding &other) {
        return other.range == range && other.message == finding.message;
      }))
    return;
  finding.severity = *severity;
  if (failure.line && runLines.size() > 1)
    finding.notes.push_back({runLine, "under this RUN line"});
  report.findings.push_back(std::move(finding));
}

llvm::Error Runner::run(const RunLine &line, RunVerdict &verdict) {
  if (text.contains("XFAIL:"))
    return llvm::createStringError("the test has an XFAIL line");
  Test test;
  if (llvm::Error error =
          TestCommand::read(line.command).moveInto(test.command))
    return error;
  if (llvm::Error error = watch(linter, "a pass", line.command, [&] {
        return runTools(linter, test.command, text.str()).moveInto(test.output);
      }))
    return error;
  return watch(linter, "it", line.command, [&] {
    CheckMatch match(test.command.getRequest(), text, test.output);
    verdict.failures = match.failures.size();
    std::set<std::optional<unsigned>> failed;
    for (const CheckMatch::Failure &failure : match.failures) {
      addFinding(match, failure, line.range);
      failed.insert(failure.line);
    }
    for (const CheckMatch::Hit &hit : match.hits)
      if (!failed.contains(hit.line))
        passed.insert(hit.line);
    tests.push_back(std::move(test));
    return llvm::Error::success();
  });
}

/// A line without its comment.
static StringRef getCode(StringRef line) {
  Offset end = 0;
  Lexer lexer(line);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    end = token.end();
  return line.take_front(end);
}

std::optional<Fix> Runner::makeFix() const {
  CheckFile mended = file;
  for (const Test &test : tests)
    if (!repairChecks(test.command.getRequest(), mended, test.output, passed))
      return std::nullopt;
  std::vector<TextEdit> edits;
  size_t removed = 0;
  for (auto [old, line, range] : llvm::zip(file.lines, mended.lines, lines)) {
    if (line == old)
      continue;
    // FileCheck also finds a directive in code, such as in a string.
    if (getCode(line) != getCode(old))
      return std::nullopt;
    removed += !StringRef(line).contains("//");
    bool isEmpty = StringRef(line).trim().empty();
    edits.push_back(
        {{range.begin, std::min<Offset>(range.end + isEmpty, text.size())},
         isEmpty ? "" : line});
  }
  if (edits.empty())
    return std::nullopt;
  // RUN lines may share check lines, and an `expected-error` counts lines.
  std::string result = applyEdits(text, edits);
  for (const Test &test : tests) {
    auto output =
        llvm::expectedToOptional(runTools(linter, test.command, result));
    if (!output || !CheckMatch(test.command.getRequest(), result, *output)
                        .failures.empty())
      return std::nullopt;
  }
  size_t updated = edits.size() - removed;
  Fix fix{.safe = false, .automatic = false};
  fix.title = (updated ? "Update " : "Remove ") +
              count(updated ? updated : removed, "failing FileCheck line");
  if (updated && removed)
    fix.title += ", and remove " + std::to_string(removed);
  fix.range = {edits.front().range.begin, edits.back().range.end};
  fix.text = applyEdits(text, fix.range, edits);
  return fix;
}

LitReport tlsp::runLitTest(const Linter &linter) {
  Runner runner(linter);
  LitReport &report = runner.report;
  for (const RunLine &line : runner.runLines) {
    RunVerdict &verdict = report.verdicts.emplace_back();
    verdict.whyUnknown = llvm::toString(runner.run(line, verdict));
  }
  sortFindings(report.findings);
  if (!report.findings.empty())
    llvm::consumeError(watch(linter, "the fix", "", [&] {
      if (std::optional<Fix> fix = runner.makeFix())
        report.findings.front().fixes = {std::move(*fix)};
      return llvm::Error::success();
    }));
  return std::move(report);
}
