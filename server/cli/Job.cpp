#include "server/cli/Job.h"
#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/ir/Bytecode.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/edit/diff/Diff.h"
#include "server/settings/Allowance.h"
#include "llvm/Support/FormatVariadic.h"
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
  return {position.line + 1, position.column + 1};
}

std::string OpenText::describe(Offset offset) const {
  Position position = locate(offset);
  return formatv("{0}:{1}:{2}", neutralize(input.name), position.line,
                 position.column);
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
  open(std::move(text));
  return Error::success();
}

OpenText &Job::open(std::string text) {
  return texts.emplace_back(std::move(text), input, workspace, canonicalizer);
}

void Job::deliver(std::string text, const Options &options, Outcome &outcome) {
  StringRef old = getOriginal().text;
  if (options.diff) {
    outcome.code = Unclean;
    outcome.text = Painter(Stream::Out).diff(formatHunks(diffTexts(old, text)));
    outcome.isDiff = !outcome.text.empty();
  } else if (input.path.empty()) {
    outcome.text = std::move(text);
  } else {
    outcome.replaces = true;
    outcome.replacement = std::move(text);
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
  if (plugins.dialectLibraries.empty() && plugins.passLibraries.empty())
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
