#include "server/cli/Job.h"
#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/ir/Bytecode.h"
#include "server/analysis/Replay.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/edit/TextEdits.h"
#include "server/edit/diff/Diff.h"
#include "server/settings/Allowance.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace tlsp::cli {

/// A context never frees what it interns, so a worker that has grown by this
/// much makes way for a new one.
constexpr long growthLimitKilobytes = 256 << 10;

OpenText::OpenText(std::string text, const Input &input, Workspace &workspace,
                   Canonicalizer &canonicalizer)
    : input(input), text(std::move(text)), document(workspace, this->text),
      linter(document, canonicalizer, input.profile->settings) {}

const LineIndex &OpenText::getLines() const {
  if (!lines)
    lines.emplace(text);
  return *lines;
}

Position OpenText::locate(Offset offset) const {
  Position position = getLines().getPosition(offset, Encoding::Utf32);
  return {firstLine + position.line + 1, position.column + 1};
}

std::string OpenText::describe(Offset offset) const {
  Position position = locate(offset);
  return (neutralize(input.name) + ":" + Twine(position.line) + ":" +
          Twine(position.column))
      .str();
}

Expected<std::vector<TextEdit>> OpenText::listFix(const Finding &finding,
                                                  bool check) {
  const Fix &fix = finding.fixes.front();
  std::vector<Fix::Target> goals;
  if (fix.kind == Fix::Kind::Replay)
    copy_if(fix.targets, std::back_inserter(goals),
            [](auto &target) { return getPart(target) != Part::Cause; });
  if (goals.empty() || goals != lastGoals) {
    if (Error error =
            computeFix(linter, finding, fix, check).moveInto(lastEdits))
      return error;
    lastGoals = std::move(goals);
  }
  return lastEdits;
}

static Expected<std::string> decode(StringRef bytecode, Workspace &workspace,
                                    const Limits &limits) {
  uint64_t key = hashSource(bytecode);
  auto crashes = workspace.watch.findCrashes(Phase::Print, key);
  if (!crashes.empty())
    return createStringError("cannot read the bytecode: MLIR " +
                             crashes.begin()->cause);
  Watch::Task task(workspace.watch, Phase::Print, key,
                   limits.getFoldMs(bytecode.size() * 10));
  Expected<std::string> text =
      printBytecode(bytecode, workspace.context.getDialectRegistry(),
                    /*withLocations=*/false);
  if (!text)
    return text;
  if (Error error = checkSize(text->size(), limits.fileMegabytes))
    return error;
  return text;
}

Error Job::read() {
  const Limits &limits = input.profile->settings.limits;
  Expected<std::string> bytes =
      input.path.empty() ? input.content
                         : readSource(input.path, limits.fileMegabytes);
  if (!bytes)
    return bytes.takeError();
  isBytecode = tlsp::isBytecode(*bytes);
  std::string text = std::move(*bytes);
  if (Error error = isBytecode ? decode(text, workspace, limits).moveInto(text)
                               : checkIsText(text))
    return error;
  workspace.maxNesting = limits.nesting;
  unopened = std::move(text);
  return Error::success();
}

OpenText &Job::getOriginal() {
  return unopened ? open(*std::exchange(unopened, {})) : texts.front();
}

static std::vector<Range> cutIntoParts(StringRef text) {
  constexpr Offset leastPartBytes = 4 << 20;
  if (text.size() < 2 * leastPartBytes)
    return {};
  std::vector<Range> parts = {{}};
  for (const SectionExtent &section : findSections(text)) {
    if (!section.isDump)
      return {};
    if (parts.back().size() >= leastPartBytes && !section.marker.empty())
      parts.push_back({section.marker.begin, 0});
    parts.back().end = section.end;
  }
  // Such a comment may speak for the whole file.
  Directives directives(text);
  if (!directives.get(Directives::Run).empty() ||
      !directives.get(Directives::Suppression).empty())
    return {};
  return parts;
}

void Job::forEachPart(function_ref<void(OpenText &, Offset)> visit) {
  std::vector<Range> parts = cutIntoParts(getText());
  if (parts.size() < 2 || !unopened)
    return visit(getOriginal(), 0);
  uint32_t firstLine = 0;
  for (Range range : parts) {
    texts.clear();
    OpenText &part = open(range.in(*unopened).str());
    part.firstLine = firstLine;
    visit(part, range.begin);
    firstLine += part.getLines().getLine(part.text.size());
  }
}

void appendEdits(std::vector<TextEdit> &all, std::vector<TextEdit> edits,
                 Offset begin) {
  for (TextEdit &edit : edits)
    all.push_back({edit.range.shifted(begin), std::move(edit.text)});
}

OpenText &Job::open(std::string text) {
  OpenText &file =
      texts.emplace_back(std::move(text), input, workspace, canonicalizer);
  file.linter.cores = cores;
  return file;
}

void Job::deliver(std::vector<TextEdit> edits, const Options &options,
                  Outcome &outcome) {
  StringRef old = getText();
  if (options.diff) {
    outcome.code = Unclean;
    outcome.text =
        Painter(Stream::Out)
            .diff(formatHunks(diffTexts(old, applyEdits(old, edits))));
    outcome.isDiff = !outcome.text.empty();
  } else if (input.path.empty()) {
    outcome.text = applyEdits(old, edits);
  } else {
    outcome.replaces = true;
    outcome.edits = std::move(edits);
    outcome.oldHash = hashSource(old);
  }
}

std::string describeLeftOut(const OpenText &file, ArrayRef<Note> notes) {
  std::string lines;
  for (const Note &note : notes)
    lines += file.describe(note.range.begin) + ": " + formatNote(note.message);
  return lines;
}

static Outcome perform(Task task, Job &job, Watch &watch) {
  const Input &input = job.input;
  Watch::Task whole(watch, Phase::Idle, 0,
                    getAllowedMs(input.profile->settings.limits, input.size));
  if (Error error = job.read())
    return Outcome::failure(input.name + ": " + toString(std::move(error)));
  return task(job);
}

static long getPeakKilobytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

void serveJobs(Channel &parent, Watch &watch,
               const mlir::DialectRegistry &registry, const Plugins &plugins,
               ArrayRef<const Input *> inputs, Task task) {
  // A finding tells of a crash better than MLIR's last words do. A plugin's
  // author may want to see what it prints.
  if (!plugins.hasLibraries())
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  auto context = createContext(registry, plugins);
  if (!context) {
    std::string refusal =
        serialize(Outcome::failure(toString(context.takeError())));
    while (parent.receive())
      parent.send(refusal);
    return;
  }
  Workspace workspace(**context, watch);
  Canonicalizer canonicalizer(**context);
  long limit = getPeakKilobytes() + growthLimitKilobytes;
  while (std::optional<std::string> request = parent.receive()) {
    Job job(*inputs[std::stoul(*request)], workspace, canonicalizer);
    Outcome outcome = perform(task, job, watch);
    // One file's crashes must not colour another's results.
    outcome.isLast = getPeakKilobytes() > limit || !watch.crashes.empty();
    parent.send(serialize(outcome));
  }
}

} // namespace tlsp::cli
