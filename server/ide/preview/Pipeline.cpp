#include "server/ide/preview/Pipeline.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/preview/PassWatcher.h"
#include "server/settings/Settings.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace tlsp;
using llvm::StringRef;

static constexpr StringRef pipelineFlag = "pass-pipeline";

/// Not at start-up, where it would slow down every `check`.
static void registerPasses() {
  [[maybe_unused]] static bool done = (mlir::registerAllPasses(), true);
}

std::vector<std::string> tlsp::splitWords(StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> tlsp::findFlags(llvm::ArrayRef<std::string> words) {
  std::vector<std::string> flags;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    if (word.ltrim('-') == pipelineFlag && i + 1 < words.size())
      flags.push_back(word.str() + "=" + words[++i]);
    else if (word.size() > 1 && word.starts_with("-"))
      flags.push_back(word.str());
  }
  return flags;
}

bool tlsp::namesPass(StringRef flag) {
  registerPasses();
  StringRef name = flag.ltrim('-').split('=').first;
  return name == pipelineFlag || mlir::PassInfo::lookup(name) ||
         mlir::PassPipelineInfo::lookup(name);
}

static llvm::Error addPasses(StringRef list, mlir::OpPassManager &passes) {
  list = list.trim();
  // The manager is the outermost module's already.
  for (StringRef anchor : {"builtin.module(", "any("})
    if (list.starts_with(anchor) && list.ends_with(")")) {
      list = list.drop_front(anchor.size()).drop_back();
      break;
    }
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (mlir::succeeded(mlir::parsePassPipeline(list, passes, stream)))
    return llvm::Error::success();
  // The parser adds a made-up file name, and a line with a caret.
  StringRef first = StringRef(message).split('\n').first;
  StringRef cause =
      first.contains("error: ") ? first.split("error: ").second : first;
  static const llvm::Regex badOptions(
      "failed to add `([^`]*)` with options `([^`]*)`");
  llvm::SmallVector<StringRef> groups;
  if (badOptions.match(message, &groups))
    return llvm::createStringError(
        "cannot read the options of " + groups[1] + ": " +
        (cause.consume_front("<Pass-Options-Parser>: ") ? cause : groups[2]));
  return llvm::createStringError("cannot read the pipeline: " + cause);
}

static llvm::Error parsePipeline(StringRef pipeline,
                                 mlir::OpPassManager &passes) {
  registerPasses();
  if (!pipeline.ltrim().starts_with("-"))
    return addPasses(pipeline, passes);
  for (StringRef flag : findFlags(splitWords(pipeline))) {
    auto [name, value] = flag.ltrim('-').split('=');
    // As in mlir-opt, a pass that a flag names is nested where it can run.
    const mlir::PassRegistryEntry *entry = mlir::PassInfo::lookup(name);
    if (!entry)
      entry = mlir::PassPipelineInfo::lookup(name);
    if (entry && mlir::succeeded(entry->addToPipeline(
                     passes, value, [](auto &) { return mlir::failure(); })))
      continue;
    std::string list = name == pipelineFlag ? value.str()
                       : value.empty()      ? name.str()
                                            : (name + "{" + value + "}").str();
    if (llvm::Error error = addPasses(list, passes))
      return error;
  }
  return llvm::Error::success();
}

/// `text` may hold pipelines inside options, so any mention counts.
static llvm::Error refuseOutsideEffects(StringRef text) {
  static const llvm::Regex dangerous(
      "(gpu-module-to-binary|gpu-lower-to-[a-z]+-pipeline|sparsifier|"
      "snapshot-op-locations|transform-preload-library|reduction-tree|"
      "opt-reduction-pass)|"
      "(^|[{ ])([a-z0-9_-]*(file|filename|path|paths|dir|directory|plugin|cmd|"
      "command))=[^ }]");
  llvm::SmallVector<StringRef> groups;
  if (!dangerous.match(text, &groups))
    return llvm::Error::success();
  return llvm::createStringError(
      "a preview never runs '" + (groups[1].empty() ? groups[3] : groups[1]) +
      "', which can read or write files or start programs");
}

llvm::Error tlsp::refuseUnsafeScripts(mlir::Operation *module) {
  std::string named;
  llvm::raw_string_ostream stream(named);
  bool hasComputedOptions = false;
  module->walk([&](mlir::Operation *op) {
    if (op->getName().getStringRef() != "transform.apply_registered_pass")
      return;
    stream << op->getAttr("pass_name") << " ";
    hasComputedOptions |= op->getNumOperands() > 1;
    if (auto options = op->getAttrOfType<mlir::DictionaryAttr>("options"))
      for (mlir::NamedAttribute option : options)
        stream << option.getName().getValue() << "=" << option.getValue()
               << " ";
  });
  if (hasComputedOptions)
    return llvm::createStringError("a preview never runs a pass whose options "
                                   "a transform script computes");
  return refuseOutsideEffects(named);
}

bool tlsp::isRefused(const mlir::tracing::Action &action,
                     std::string &refusal) {
  const auto *execution = llvm::dyn_cast<mlir::PassExecutionAction>(&action);
  if (execution && refusal.empty())
    refusal = llvm::toString(
        refuseOutsideEffects(execution->getPass().getArgument()));
  return execution && !refusal.empty();
}

static mlir::PassManager makeManager(Document &document) {
  return {&document.getWorkspace().context, mlir::ModuleOp::getOperationName(),
          mlir::PassManager::Nesting::Implicit};
}

llvm::Error tlsp::addSafePasses(StringRef pipeline,
                                mlir::OpPassManager &passes) {
  if (llvm::Error error = parsePipeline(pipeline, passes))
    return error;
  // Printing spells out the passes of the named pipelines.
  std::string expanded;
  llvm::raw_string_ostream stream(expanded);
  passes.printAsTextualPipeline(stream);
  return refuseOutsideEffects(expanded);
}

llvm::Error tlsp::checkPipeline(Document &document, StringRef pipeline) {
  mlir::PassManager passes = makeManager(document);
  return addSafePasses(pipeline, passes);
}

std::vector<PassName> tlsp::listPasses() {
  registerPasses();
  // MLIR lists its registry only as the options of a command line.
  static mlir::PassPipelineCLParser asOptions("", "");
  std::vector<PassName> passes;
  for (const auto &option : llvm::cl::getRegisteredOptions()) {
    const mlir::PassRegistryEntry *entry = mlir::PassInfo::lookup(option.first);
    if (!entry)
      entry = mlir::PassPipelineInfo::lookup(option.first);
    if (entry && !llvm::errorToBool(refuseOutsideEffects(option.first)))
      passes.push_back({entry->getPassArgument(), entry->getPassDescription()});
  }
  llvm::sort(passes, [](auto &a, auto &b) { return a.name < b.name; });
  return passes;
}

llvm::Error tlsp::makeTooLargeError(const Limits &limits) {
  return llvm::createStringError(
      "the result would print as more than limits.printedMegabytes (" +
      llvm::Twine(limits.printedMegabytes) + " MB)");
}

mlir::Operation *tlsp::getTopModule(Statement &section) {
  mlir::Block &body = section.op->getRegion(0).front();
  return llvm::hasSingleElement(body) && mlir::isa<mlir::ModuleOp>(body.front())
             ? &body.front()
             : section.op;
}

/// Erases the functions that neither `kept` nor the rest of the module leads
/// to.
static void dropOtherFunctions(mlir::Operation *module, Statement &kept) {
  llvm::DenseMap<mlir::Attribute, llvm::SmallVector<mlir::Operation *>> unused;
  llvm::SmallVector<mlir::Operation *> needed;
  module->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    // A transform script is found by its name.
    if (!mlir::isa<mlir::FunctionOpInterface>(op) ||
        op->getName().getDialectNamespace() == "transform" ||
        Document::getStatement(op->getLoc()) == &kept) {
      needed.push_back(op);
      return mlir::WalkResult::advance();
    }
    unused[op->getAttr("sym_name")].push_back(op);
    return mlir::WalkResult::skip();
  });
  while (!needed.empty())
    needed.pop_back_val()->getAttrDictionary().walk(
        [&](mlir::SymbolRefAttr symbol) {
          for (mlir::Operation *function :
               std::exchange(unused[symbol.getLeafReference()], {}))
            function->walk([&](mlir::Operation *op) { needed.push_back(op); });
        });
  for (auto &[name, functions] : unused)
    for (mlir::Operation *function : functions)
      function->erase();
}

llvm::Expected<PipelineResult>
tlsp::runPipeline(Document &document, Statement &section, StringRef pipeline,
                  const Limits &limits, Statement *only) {
  constexpr size_t maxNotes = 20, maxNoteSize = 500;
  // Lowering takes far longer than folding does.
  constexpr uint32_t timeFactor = 10;
  Workspace &workspace = document.getWorkspace();
  // A crash of the whole section says nothing of a part of it.
  std::string run = pipeline.str();
  if (only)
    run += " on " + std::to_string(only->getBegin() - section.getBegin());
  PassWatcher watcher(document, section, run,
                      timeFactor * limits.getFoldMs(section.range.size()));
  if (llvm::Error error = watcher.recallDeath())
    return error;
  mlir::PassManager passes = makeManager(document);
  if (llvm::Error error = addSafePasses(pipeline, passes))
    return error;
  if (llvm::Error error = refuseUnsafeScripts(section.op))
    return error;

  PipelineResult result{getTopModule(section)->clone()};
  if (only)
    dropOtherFunctions(*result.module, *only);
  std::string failure;
  mlir::ScopedDiagnosticHandler handler(
      &workspace.context, [&](mlir::Diagnostic &diagnostic) {
        std::string message =
            shorten(respellForeign(getMessage(diagnostic)), maxNoteSize);
        if (StringRef(message).contains("unable to schedule pass"))
          message = "a pass cannot run on that op; nest it in the op that it "
                    "is for, as in func.func(...). MLIR says: " +
                    message;
        if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error &&
            failure.empty())
          failure = watcher.describeFailure(diagnostic.getLocation()) + ": " +
                    message;
        if (result.notes.size() < maxNotes)
          result.notes.push_back(std::move(message));
      });
  bool failed = mlir::failed(passes.run(*result.module));
  if (!watcher.refusal.empty())
    return llvm::createStringError(watcher.refusal);
  if (std::optional<std::string> death = watcher.describeDeath())
    return llvm::createStringError(*death);
  if (failed)
    return llvm::createStringError(
        failure.empty() ? watcher.describeFailure(std::nullopt) : failure);
  if (!mayPrintWithin(*result.module, limits.printedMegabytes << 20,
                      /*nested=*/true))
    return makeTooLargeError(limits);
  return result;
}

mlir::Operation *tlsp::findFunctionIn(const PipelineResult &result,
                                      const Document &document,
                                      Statement &function) {
  std::string name = getSymbolName(document, function);
  mlir::Operation *found = nullptr;
  result.module.get()->walk<mlir::WalkOrder::PreOrder>(
      [&](mlir::Operation *op) {
        auto symbol = op->getAttrOfType<mlir::StringAttr>("sym_name");
        bool isSame = Document::getStatement(op->getLoc()) == &function;
        // A stand-in has no name, and another module may hold a namesake.
        if (!found && isSame && (!symbol || symbol == name))
          found = op;
      });
  return found;
}
