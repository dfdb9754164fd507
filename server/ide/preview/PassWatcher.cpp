#include "server/ide/preview/PassWatcher.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/FoldUtils.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/preview/Pipeline.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;
using llvm::StringRef;
using mlir::Operation;

uint64_t tlsp::hashRun(const Document &document, Statement &section,
                       StringRef pipeline) {
  return llvm::stable_hash_combine(
      llvm::xxh3_64bits(pipeline),
      llvm::xxh3_64bits(section.getRange().in(document.getText())));
}

static std::optional<CrashRecord> findDeath(Watch &watch, uint64_t key) {
  auto deaths = watch.findCrashes(Phase::Rewrite, key);
  return deaths.empty() ? std::nullopt : std::optional(*deaths.begin());
}

PassWatcher::PassWatcher(Document &document, Statement &section,
                         StringRef pipeline, uint32_t allowedMs)
    : document(document), section(section),
      key(hashRun(document, section, pipeline)), allowedMs(allowedMs),
      task(document.getWorkspace().watch, Phase::Rewrite, key, allowedMs),
      death(findDeath(document.getWorkspace().watch, key)),
      deathByFold(findDeath(document.getWorkspace().watch, ~key)) {
  begin({});
  document.getWorkspace().context.registerActionHandler(
      [this](auto run, auto &action) { handle(run, action); });
}

PassWatcher::~PassWatcher() {
  document.getWorkspace().context.registerActionHandler(nullptr);
}

void PassWatcher::begin(Attempt attempt) {
  current = std::move(attempt);
  task.attempt(current.offset, current.pass);
}

Offset PassWatcher::locate(mlir::Location location) const {
  Statement *statement = Document::getStatement(location);
  return statement && statement->kind == Statement::Kind::Op
             ? statement->getBegin() - section.getBegin()
             : current.offset;
}

void PassWatcher::handle(llvm::function_ref<void()> run,
                         const mlir::tracing::Action &action) {
  if (hasReachedDeath || isRefused(action, refusal))
    return;
  if (llvm::isa<mlir::ApplyPatternAction>(action)) {
    auto *op = llvm::cast<Operation *>(action.getContextIRUnits().front());
    task.attempt(locate(op->getLoc()), current.pass);
    run();
    return task.attempt(current.offset, current.pass);
  }
  auto *execution = llvm::dyn_cast<mlir::PassExecutionAction>(&action);
  // What runs a nested pipeline has no name.
  if (!execution || execution->getPass().getArgument().empty())
    return run();

  Attempt outer = current;
  current.offset = nowhere;
  begin({llvm::formatv("{0} {1}", ++passesRun,
                       execution->getPass().getArgument()),
         locate(execution->getOp()->getLoc())});
  if (death && StringRef(death->rewrite).split(' ').first ==
                   StringRef(current.pass).split(' ').first) {
    hasReachedDeath = true;
    if (death->offset == current.offset)
      foldEachOp(execution->getOp());
    return;
  }
  ++passesOpen;
  run();
  // An outermost pass stays to answer for the verification that follows it.
  if (--passesOpen)
    begin(std::move(outer));
}

void PassWatcher::foldEachOp(Operation *root) {
  Watch::Task folding(document.getWorkspace().watch, Phase::Rewrite, ~key,
                      allowedMs);
  mlir::OperationFolder folder(root->getContext());
  root->walk([&](Operation *op) {
    folding.attempt(locate(op->getLoc()), current.pass);
    if (op != root)
      (void)folder.tryToFold(op);
  });
}

llvm::Error PassWatcher::recallDeath() const {
  // A hang is not worth a second wait, and outside a pass there is no op.
  if (death && (deathByFold || death->rewrite.empty() ||
                !StringRef(death->cause).starts_with("crashed")))
    return llvm::createStringError(*describeDeath());
  return llvm::Error::success();
}

std::optional<std::string> PassWatcher::describeDeath() const {
  if (!death)
    return std::nullopt;
  bool isFold = deathByFold && deathByFold->cause == death->cause;
  return describe({death->rewrite, (isFold ? deathByFold : death)->offset},
                  death->cause);
}

std::string
PassWatcher::describeFailure(std::optional<mlir::Location> location) const {
  return describe({current.pass, location ? locate(*location) : current.offset},
                  "failed");
}

std::string PassWatcher::describe(const Attempt &attempt,
                                  StringRef outcome) const {
  StringRef pass = StringRef(attempt.pass).split(' ').second;
  std::string text = pass.empty() ? "the pipeline" : "the pass " + pass.str();
  text += " " + outcome.str();

  if (attempt.offset != nowhere) {
    Offset offset = section.getBegin() + attempt.offset;
    Statement &op = document.getStatementAt(offset);
    Statement *function = findFunction(document, op);
    if (function != &op)
      text += " on " + document.getFullOpName(op);
    if (function)
      text += " in " + tlsp::describe(document, *function);
    text += llvm::formatv(
        " at line {0}", document.getText().take_front(offset).count('\n') + 1);
  }
  return text;
}
