#include "server/compiler/Examination.h"
#include "server/compiler/ChunkText.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <unordered_map>

using namespace llvm;

namespace tlsp {
namespace {

std::unordered_map<uint64_t, Examination> &getRemembered() {
  static auto *remembered = new std::unordered_map<uint64_t, Examination>;
  return *remembered;
}

struct Open {
  StringRef text;
  /// Empty if it has no locations.
  std::string blanked;
  bool wantsIr;
  Examination &result;
};

} // namespace

uint64_t getQuestionKey(const Settings &settings, Question question) {
  return stable_hash_combine(xxh3_64bits(join(settings.compiler.words, "\n")),
                             xxh3_64bits(settings.compiler.directory),
                             xxh3_64bits(question.chunk),
                             uint64_t(question.interest));
}

void rememberExamination(uint64_t key, Examination examination) {
  getRemembered()[key] = std::move(examination);
}

Expected<std::vector<Examination>> examine(const Settings &settings,
                                           ArrayRef<Question> questions) {
  std::vector<Examination> results(questions.size());
  std::vector<Open> open;
  for (auto [question, result] : zip(questions, results)) {
    auto [text, interest] = question;
    if (auto known = getRemembered().find(getQuestionKey(settings, question));
        known != getRemembered().end())
      result = known->second;
    else if (!hasCode(text))
      result.verdict.isAccepted = true;
    else
      open.push_back(
          {text,
           findTrailingLocations(text).empty() ? "" : blankLocations(text),
           interest == Interest::All ||
               (interest == Interest::Casts && mentionsCast(text)),
           result});
  }

  auto run = [&](const CompilerFlags &flags, bool blanks,
                 function_ref<bool(Open &)> takesPart,
                 function_ref<void(Open &, Answer &)> take) -> Error {
    auto chosen =
        to_vector(make_pointer_range(make_filter_range(open, takesPart)));
    std::vector<std::string> texts;
    for (Open *chunk : chosen)
      texts.push_back(blanks && !chunk->blanked.empty() ? chunk->blanked
                                                        : chunk->text.str());
    Expected<std::vector<Answer>> answers = askCompiler(settings, texts, flags);
    if (!answers)
      return answers.takeError();
    for (auto [chunk, answer] : zip(chosen, *answers))
      take(*chunk, answer);
    return Error::success();
  };
  // The verdict is on the text as it is, whose locations may be wrong too.
  auto getsBothAtOnce = [](Open &chunk) {
    return chunk.wantsIr && chunk.blanked.empty();
  };
  // The generic form is printed without verifying once more.
  if (Error error = run({"--mlir-print-op-generic", "--mlir-print-local-scope",
                         "--mlir-elide-elementsattrs-if-larger=1"},
                        /*blanks=*/false, std::not_fn(getsBothAtOnce),
                        [](Open &chunk, Answer &answer) {
                          answer.output = std::string();
                          chunk.result.verdict = std::move(answer);
                        }))
    return error;
  if (Error error = run(
          getLocatedFlags(/*isGeneric=*/true, /*canonicalizes=*/false),
          /*blanks=*/true,
          [](Open &chunk) {
            const Answer &verdict = chunk.result.verdict;
            // The flag that shortens the output also shortens the messages.
            if (any_of(verdict.errors, [](const CompilerMessage &error) {
                  return StringRef(error.text).contains("__elided__");
                }))
              return !verdict.died;
            return chunk.blanked.empty() || verdict.isAccepted ? chunk.wantsIr
                                                               : !verdict.died;
          },
          [&](Open &chunk, Answer &answer) {
            Answer &verdict = chunk.result.verdict;
            std::string output = std::exchange(answer.output, "");
            if (getsBothAtOnce(chunk) ||
                (!verdict.isAccepted && !answer.isAccepted))
              verdict = std::move(answer);
            if (verdict.isAccepted)
              chunk.result.written = std::move(output);
          }))
    return error;
  if (Error error = run(
          getLocatedFlags(/*isGeneric=*/true, /*canonicalizes=*/true),
          /*blanks=*/true,
          [](Open &chunk) { return !chunk.result.written.empty(); },
          [](Open &chunk, Answer &answer) {
            chunk.result.canonical = std::move(answer);
          }))
    return error;
  return results;
}

} // namespace tlsp
