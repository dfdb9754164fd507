#include "server/cli/CompilerBatch.h"
#include "dialect/ir/Bytecode.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/lint/CompilerReports.h"
#include "server/process/Archive.h"
#include "server/process/ForkPool.h"
#include "server/syntax/Sections.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

/// What one fork finds out about some files.
struct Findings {
  std::vector<uint64_t> keys;
  std::vector<Examination> examinations;
  /// Set if the compiler does not work.
  std::string failure;
};

void listFields(auto &archive, Findings &x) {
  archive(x.keys, x.examinations, x.failure);
}

/// A file that cannot be read is passed over, for its worker to say so.
Findings examineFiles(ArrayRef<Input *> files, Command command) {
  const Settings &settings = files.front()->profile->settings;
  std::deque<std::string> texts;
  std::vector<Question> questions;
  for (const Input *file : files) {
    StringRef text = texts.emplace_back(
        file->path.empty()
            ? file->content
            : expectedToOptional(
                  readSource(file->path, settings.limits.fileMegabytes))
                  .value_or(""));
    if (isBytecode(text) || errorToBool(checkIsText(text)))
      continue;
    Directives directives(text);
    Interest interest =
        command == Command::Canonicalize
            ? Interest::All
            : getInterestOfCheck(settings,
                                 !directives.get(Directives::Run).empty());
    for (SectionExtent section : findSections(text, {text, directives}))
      questions.push_back(
          {text.slice(section.marker.end, section.end), interest});
  }
  Findings findings;
  if (Error error =
          examine(settings, questions).moveInto(findings.examinations))
    return {.failure = toString(std::move(error))};
  for (Question question : questions)
    findings.keys.push_back(getQuestionKey(settings, question));
  return findings;
}

/// Of about equal sizes, at least one for each core.
std::vector<std::vector<Input *>> deal(std::vector<Input *> files,
                                       unsigned cores) {
  constexpr uint64_t smallestShare = 16 << 10, largestShare = 8 << 20;
  uint64_t total = 0;
  for (const Input *file : files)
    total += file->size;
  uint64_t count = std::min<uint64_t>(
      total / smallestShare + 1, cores * (total / cores / largestShare + 1));
  std::vector<std::vector<Input *>> shares(std::min(count, files.size()));
  stable_sort(files, [](Input *a, Input *b) { return a->size > b->size; });
  for (auto [index, file] : enumerate(files))
    shares[index % shares.size()].push_back(file);
  return shares;
}

} // namespace

void askCompilersAhead(Inputs &inputs, const Options &options) {
  MapVector<const Profile *, std::vector<Input *>> byProfile;
  for (Input &file : inputs.files)
    if (file.profile->settings.compiler)
      byProfile[file.profile.get()].push_back(&file);
  unsigned cores = hardware_concurrency(options.jobs).compute_thread_count();
  StringSet<> failures;
  for (auto &[profile, files] : byProfile) {
    std::vector<std::vector<Input *>> shares = deal(files, cores);
    Watch watch;
    ForkPool pool(watch, cores, [&](StringRef item) {
      return serialize(
          examineFiles(shares[*deserialize<size_t>(item)], options.command));
    });
    for (size_t index = 0; index < shares.size(); ++index)
      pool.add(serialize(index));
    std::string failure;
    pool.finish([&](StringRef, Expected<std::string> result) {
      Findings findings =
          deserialize<Findings>(
              expectedToOptional(std::move(result)).value_or(""))
              .value_or(Findings());
      for (auto [key, examination] : zip(findings.keys, findings.examinations))
        rememberExamination(key, std::move(examination));
      if (failure.empty())
        failure = findings.failure;
    });
    if (failure.empty())
      continue;
    if (failures.insert(failure).second)
      printNote(failure + "; going on without it");
    auto without = std::make_shared<Profile>(*profile);
    without->settings.compiler = {};
    for (Input *file : files)
      file->profile = without;
  }
}

} // namespace tlsp::cli
