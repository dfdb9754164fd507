#include "server/ide/preview/PassPreview.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Operation.h"
#include "server/edit/IrPreview.h"
#include "server/edit/TextEdits.h"
#include "server/edit/diff/Diff.h"
#include "server/fix/Fixes.h"
#include "server/ide/ScopedEdit.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/lit/RunLine.h"
#include "server/ide/preview/CompilerPipeline.h"
#include "server/ide/preview/PassWatcher.h"
#include "server/ide/preview/Pipeline.h"
#include "server/settings/Settings.h"

using namespace tlsp;
using llvm::StringRef;

/// Null for the file.
static llvm::Expected<Statement *> findScope(const Document &document,
                                             std::optional<Offset> offset) {
  return offset ? findFunctionAt(document, *offset) : nullptr;
}

static std::string makeTitle(const Document &document, StringRef passes,
                             Statement *scope) {
  constexpr size_t maxSize = 80;
  return shorten(passes, maxSize) + " on " +
         (scope ? describe(document, *scope) : "the file");
}

llvm::Expected<PassPreview>
tlsp::previewCanonicalization(Linter &linter, std::optional<Offset> offset) {
  StringRef text = linter.document.getText();
  Statement *scope = nullptr;
  if (llvm::Error error = findScope(linter.document, offset).moveInto(scope))
    return error;
  Rewritten rewritten =
      scope ? canonicalize(linter, scope->getRange()) : canonicalize(linter);
  PassPreview preview{makeTitle(linter.document, "canonicalize", scope)};
  preview.text = applyEdits(text, rewritten.edits);
  preview.diff = formatHunks(diffTexts(text, preview.text));
  for (Note &note : rewritten.leftOut)
    preview.notes.push_back(std::move(note.message));
  return preview;
}

/// Passes tell nobody what they replace, but what they make in an op's place
/// takes its location, and can take its names.
static llvm::DenseMap<mlir::Value, mlir::Value>
matchValues(mlir::Operation *root) {
  llvm::DenseMap<mlir::Value, mlir::Value> predecessors;
  llvm::DenseSet<mlir::Value> taken;
  auto match = [&](mlir::ValueRange values, mlir::ValueRange originals) {
    if (values.size() == originals.size())
      for (auto [value, original] : llvm::zip(values, originals))
        if (!predecessors.contains(value) && taken.insert(original).second)
          predecessors[value] = original;
  };
  // An op of the same kind has the first claim, then the last one made.
  for (bool sameKind : {true, false})
    root->walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>(
        [&](mlir::Operation *op) {
          Statement *statement = Document::getStatement(op->getLoc());
          mlir::Operation *original = statement ? statement->op : nullptr;
          if (!original || sameKind != (original->getName() == op->getName()))
            return;
          // What lowering puts inside a new loop is not the op's result.
          if (sameKind || op == root ||
              Document::getStatement(op->getParentOp()->getLoc()) != statement)
            match(op->getResults(), original->getResults());
          for (auto [region, old] :
               llvm::zip(op->getRegions(), original->getRegions()))
            for (auto [block, oldBlock] : llvm::zip(region, old))
              match(block.getArguments(), oldBlock.getArguments());
        });
  return predecessors;
}

static std::string show(const Document &document, mlir::Operation *op) {
  if (!op)
    return "";
  auto predecessors = matchValues(op);
  return Preview(document,
                 [&](mlir::Value value) { return predecessors.lookup(value); })
             .show(op) +
         "\n";
}

static void addTexts(PassPreview &preview, StringRef before, StringRef after) {
  std::string separator = preview.before->empty() ? "" : "\n// -----\n\n";
  *preview.before += separator + before.str();
  preview.text += separator + after.str();
}

static llvm::Error addSection(Linter &linter, Statement &section,
                              Statement *function, StringRef pipeline,
                              PassPreview &preview) {
  Document &document = linter.document;
  SoundView view(document, section);
  const Limits &limits = linter.settings.limits;
  auto result = runPipeline(document, section, pipeline, limits);
  auto isNeighbour = [&](Statement *unit) {
    return unit != function && &unit->getSection() == &section;
  };
  if (!result && function && llvm::any_of(document.getUnits(), isNeighbour)) {
    preview.notes.push_back(
        llvm::toString(result.takeError()) + "; " +
        describe(document, *function) +
        " is shown without the functions that it does not use");
    result = runPipeline(document, section, pipeline, limits, function);
  }
  if (!result)
    return result.takeError();
  Watch &watch = document.getWorkspace().watch;
  uint64_t key = hashRun(document, section, pipeline);
  if (auto deaths = watch.findCrashes(Phase::Print, key); !deaths.empty())
    return llvm::createStringError("printing the passes' result " +
                                   deaths.begin()->cause);
  Watch::Task task(watch, Phase::Print, key,
                   limits.getFoldMs(section.range.size()) * 10);
  addTexts(
      preview, show(document, function ? function->op : getTopModule(section)),
      show(document, function ? findFunctionIn(*result, document, *function)
                              : *result->module));
  llvm::append_range(preview.notes, result->notes);
  return llvm::Error::success();
}

static llvm::Error addAnswers(Linter &linter, Statement &section,
                              Statement *function, const Answer &before,
                              const Answer &after, PassPreview &preview) {
  for (const Answer *answer : {&after, &before})
    if (!answer->isAccepted)
      return llvm::createStringError(
          describeRejection(linter, section, *answer));
  auto cut = [&](StringRef output) {
    if (function)
      output = findFunctionIn(output, linter.document, *function);
    return output.empty() ? "" : output.rtrim().str() + "\n";
  };
  addTexts(preview, cut(before.output), cut(after.output));
  llvm::append_range(preview.notes, after.remarks);
  return llvm::Error::success();
}

/// A lens hands us its RUN line's flags as the user would a pipeline.
static bool goesToCompiler(const Linter &linter, StringRef pipeline) {
  return takesRunLines(linter) ||
         (linter.compiler.isOn() &&
          llvm::none_of(readRunLines(linter), [&](const RunLine &line) {
            return line.getPipeline() == pipeline;
          }));
}

static void noteErrors(Linter &linter, Statement *scope, PassPreview &preview) {
  std::vector<Statement *> faulty =
      scope ? std::vector{scope} : linter.document.getUnits();
  llvm::erase_if(faulty,
                 [&](Statement *unit) { return !linter.hasErrors(*unit); });
  if (faulty.empty())
    return;
  std::string subject = describe(linter.document, *faulty.front());
  subject +=
      faulty.size() == 1
          ? " has"
          : " and " + count(faulty.size() - 1, "other function") + " have";
  preview.notes.push_back(subject +
                          " errors; the passes leave the ops at fault "
                          "alone, and those may not show as they are written");
}

namespace {
struct ChunkFailure {
  size_t number;
  std::string message;
};
} // namespace

static llvm::Error joinFailures(const Document &document,
                                llvm::ArrayRef<ChunkFailure> failures) {
  constexpr size_t maxNamed = 5;
  if (document.getSections().size() == 1)
    return llvm::createStringError(failures.front().message);
  std::string text;
  for (const auto &[number, message] : failures.take_front(maxNamed))
    text += (text.empty() ? "" : "; ") + message + " (chunk " +
            std::to_string(number) + ")";
  if (failures.size() > maxNamed)
    text += "; and so on in " + count(failures.size() - maxNamed, "more chunk");
  return llvm::createStringError(text);
}

llvm::Expected<PassPreview> tlsp::previewPipeline(Linter &linter,
                                                  std::optional<Offset> offset,
                                                  StringRef pipeline) {
  Document &document = linter.document;
  Statement *scope = nullptr;
  if (llvm::Error error = findScope(document, offset).moveInto(scope))
    return error;
  PassPreview preview{makeTitle(document, pipeline, scope), ""};
  Statement *function = scope && getSymbol(*scope) ? scope : nullptr;
  std::vector<Statement *> sections;
  std::vector<size_t> numbers;
  for (auto [index, section] : llvm::enumerate(document.getSections()))
    if ((!scope || &scope->getSection() == section.get()) &&
        !section->bodies.front()->statements.empty()) {
      sections.push_back(section.get());
      numbers.push_back(index + 1);
    }
  std::vector<Answer> before, after;
  if (goesToCompiler(linter, pipeline)) {
    std::string reading;
    for (RunLine &line : readRunLines(linter))
      if (line.getPipeline() == pipeline) {
        line.passFlags.clear();
        reading = line.getCompilerFlags();
      }
    if (auto error = runInCompiler(linter, sections, pipeline.str() + reading)
                         .moveInto(after))
      return error;
    if (auto error = runInCompiler(linter, sections, reading).moveInto(before))
      return error;
  } else if (llvm::Error error = checkPipeline(document, pipeline)) {
    return error;
  } else {
    noteErrors(linter, scope, preview);
  }
  // A test often has chunks that are meant to fail.
  std::vector<ChunkFailure> failures;
  bool anyRan = false;
  for (auto [index, section] : llvm::enumerate(sections)) {
    if (llvm::Error error =
            after.empty()
                ? addSection(linter, *section, function, pipeline, preview)
                : addAnswers(linter, *section, function, before[index],
                             after[index], preview))
      failures.push_back({numbers[index], llvm::toString(std::move(error))});
    else
      anyRan = true;
  }
  if (!anyRan && !failures.empty())
    return joinFailures(document, failures);
  // What is left out matters more than the passes' remarks.
  for (const auto &[number, message] : llvm::reverse(failures))
    preview.notes.insert(preview.notes.begin(), message + "; chunk " +
                                                    std::to_string(number) +
                                                    " is left out");
  if (preview.text.size() > linter.settings.limits.printedMegabytes << 20)
    return makeTooLargeError(linter.settings.limits);
  preview.diff = formatHunks(diffTexts(*preview.before, preview.text));
  return preview;
}
