// The steps of a run: what is tried on one op, and how an attempt ends.

#include "dialect/canonicalize/driver/GreedyRun.h"
#include "dialect/canonicalize/guards/Guard.h"
#include "dialect/ir/Registry.h"
#include "dialect/ir/StandIn.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace tlsp;

constexpr StringLiteral deadName = "dead code removal";

/// The other rewrites only erase what is unused, or merge equal constants.
static bool isFolding(RewriteKind kind) {
  return kind == RewriteKind::Pattern || kind == RewriteKind::Fold;
}

void GreedyRun::focusOn(Operation *op) {
  root.take(op, draft);
  rewriter.recorder.focusOn(op);
  // Some patterns build ops without telling their rewriter.
  if (!draft.getOrigin(op))
    draft.getListener()->notifyOperationInserted(op, {});
  current.origin = draft.getOrigin(op);
  redo.reset();
  hasLeftOut = false;
}

void GreedyRun::visit(Operation *op) {
  if (isStandIn(op) || checker.isNearDamage(op))
    return;
  focusOn(op);
  if (isOpTriviallyDead(op) && begin(RewriteKind::EraseDead, {deadName})) {
    frozen.erase(op);
    rewriter.eraseOp(op);
    return commit();
  }
  if (!frozen.contains(op) && !tryFold(op) && !tryRedo(op))
    tryPatterns(op);
}

bool GreedyRun::replaceWithFolded(Operation *op,
                                  ArrayRef<OpFoldResult> folded) {
  rewriter.setInsertionPoint(op);
  SmallVector<Value> values;
  for (auto [result, type] : llvm::zip(folded, op->getResultTypes())) {
    if (auto value = dyn_cast_if_present<Value>(result)) {
      values.push_back(value);
      continue;
    }
    Operation *constant =
        result ? op->getDialect()->materializeConstant(
                     rewriter, cast<Attribute>(result), type, op->getLoc())
               : nullptr;
    if (!constant)
      return false;
    values.push_back(constant->getResult(0));
  }
  rewriter.replaceOp(op, values);
  return true;
}

/// A fold that claims to work in place may have replaced some of its results.
void GreedyRun::noticeReplacedResults(Operation *op,
                                      ArrayRef<OpOperand *> firstUses) {
  for (auto [result, use] : llvm::zip(op->getResults(), firstUses)) {
    if (!use || !result.use_empty())
      continue;
    if (Operation *producer = use->get().getDefiningOp();
        producer && producer->hasTrait<OpTrait::ConstantLike>())
      draft.getListener()->notifyOperationInserted(producer, {});
    draft.noteReplaced(result, use->get());
    rewriter.noteSwap(use->getOwner(), use->get());
  }
}

bool GreedyRun::tryFold(Operation *op) {
  if (op->hasTrait<OpTrait::ConstantLike>())
    return false;
  if (!begin(RewriteKind::Fold, library.lookupFold(op->getName())))
    return false;
  SmallVector<OpOperand *, 4> firstUses;
  for (Value result : op->getResults())
    firstUses.push_back(result.use_empty() ? nullptr : &*result.use_begin());
  SmallVector<OpFoldResult> folded;
  rewriter.recorder.willFold();
  if (failed(op->fold(folded)))
    return false;
  rewriter.recorder.didFold(root);
  if (folded.empty()) {
    noticeReplacedResults(op, firstUses);
    rewriter.finalizeOpModification(op);
  } else if (!replaceWithFolded(op, folded)) {
    abandon();
    return false;
  }
  commit();
  return true;
}

static bool hasDynamicOperand(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && !tensor.hasStaticShape();
  });
}

void GreedyRun::tryPatterns(Operation *op) {
  // A guard's redo takes the turn of its pattern; if it fails, the rest go on.
  SmallPtrSet<const Pattern *, 16> tried;
  auto canApply = [&](const Pattern &pattern) {
    if (redo || !tried.insert(&pattern).second)
      return false;
    const PatternLibrary::Entry &entry =
        library.lookup(op->getName(), &pattern);
    return (!entry.infersShapes || hasDynamicOperand(op)) &&
           begin(RewriteKind::Pattern, entry);
  };
  auto onFailure = [&](const Pattern &) { abandon(); };
  while (failed(library.getApplicator().matchAndRewrite(op, rewriter, canApply,
                                                        onFailure)))
    if (!redo || tryRedo(op))
      return;
  completeShapes();
  followDestinations();
  commit();
}

/// Upstream moves a tensor.dim up a chain of destinations one op at a time,
/// which makes quadratically many steps of a chain with many.
void GreedyRun::followDestinations() {
  if (current.name != "DimOfDestStyleOp" || !options.focus.empty())
    return;
  Value source = root.op->getOperand(0);
  while (auto writer = source.getDefiningOp<DestinationStyleOpInterface>()) {
    if (frozen.contains(writer) || checker.isNearDamage(writer))
      break;
    source = writer.getTiedOpOperand(cast<OpResult>(source))->get();
  }
  root.op->setOperand(0, source);
}

/// Some linalg ops want a size static in all operands or in none. Upstream
/// folds a cast into one operand and lets a later pattern mend the others; here
/// the two are one step, so that the IR is valid after each.
void GreedyRun::completeShapes() {
  Operation *op = rewriter.getNewWriter();
  if (!op ||
      !llvm::is_contained({"linalg.transpose", "linalg.broadcast", "linalg.map",
                           "linalg.reduce"},
                          op->getName().getStringRef()) ||
      succeeded(op->getName().verifyInvariants(op)))
    return;
  (void)library.getApplicator().matchAndRewrite(
      op, rewriter, [&](const Pattern &pattern) {
        return library.lookup(op->getName(), &pattern).infersShapes;
      });
}

bool GreedyRun::tryRedo(Operation *op) {
  if (!redo)
    return false;
  Veto veto = *std::exchange(redo, std::nullopt);
  rewriter.setInsertionPoint(op);
  rewriter.recorder.begin();
  veto.fault->repaired = succeeded(veto.guard->redo(op, rewriter));
  checker.report(*veto.fault);
  if (!veto.fault->repaired)
    return false;
  current = veto.rewrite;
  objector = nullptr;
  needsRun = true;
  commit();
  return true;
}

bool GreedyRun::isTidying(RewriteKind kind) const {
  if (!options.tidy)
    return false;
  if (kind == RewriteKind::EraseDead)
    return !root.original || trace.hasLostUse(root.op);
  if (!root.isCast)
    return false;
  const Snapshot::Operand &source = root.operands.front();
  if (source.castSource)
    return !root.original || !source.originalCast;
  return !root.original && source.type == root.resultTypes.front();
}

bool GreedyRun::begin(RewriteKind kind, const PatternLibrary::Entry &entry) {
  current.kind = kind;
  current.name = entry.name;
  if (options.allow && !options.allow(current) && !isTidying(kind))
    return false;
  auto obey = [&](const Veto &veto) {
    if (veto.guard && veto.guard->redo)
      redo = veto;
    else if (veto.fault && !std::exchange(hasLeftOut, true))
      checker.report(*veto.fault);
    return false;
  };
  if (const Veto *veto = vetoes.find(current, root);
      veto && (!veto->guard || veto->guard->applies(root.op)))
    return obey(*veto);
  if (options.onAttempt)
    options.onAttempt(current);

  objector = nullptr;
  for (const Guard *guard : entry.guards) {
    if ((guard->kind == Fault::Kind::WrongValue && !options.usesValueGuards) ||
        !guard->applies(root.op))
      continue;
    if (guard->forbidsAttempt())
      return obey({current, std::nullopt, guard->describe(current), guard});
    if (!objector)
      objector = guard;
  }
  needsRun = isFolding(kind) &&
             (!entry.isProven || objector || !options.usesValueGuards);
  if (needsRun)
    rewriter.recorder.begin();
  return true;
}

/// Some patterns build ops before they find that they do not match.
void GreedyRun::abandon() {
  rewriter.recorder.end();
  if (!draft.hasChanges())
    return;
  Attempt attempt = rewriter.finish(current, root);
  for (Operation *op : llvm::reverse(attempt.changes.made))
    if (!attempt.isMade(op->getParentOp()) && isOpTriviallyDead(op))
      rewriter.eraseOp(op);
  rewriter.finish(current, root);
}

static bool isFromPlugin(Operation *op) {
  static const llvm::StringSet<> upstream = [] {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    return llvm::StringSet<>(llvm::from_range, registry.getDialectNames());
  }();
  return op->isRegistered() && !isStandIn(op) &&
         !hlo::isBuiltIn(op->getDialect()) &&
         !upstream.contains(op->getName().getDialectNamespace());
}

/// These only put casts around a loop's body, and their guards see to the
/// sizes. A run may still find a fault, but a body that cannot run is no doubt.
static bool onlyRetypesLoop(const Rewrite &rewrite) {
  return rewrite.name == "ForOpTensorCastFolder" ||
         rewrite.name == "FoldTensorCastOfOutputIntoForallOp";
}

/// Many ops that each take many steps are no sign of an endless run, but all
/// steps are kept, so there is a limit to them too.
void GreedyRun::checkBudget() {
  constexpr size_t spareSteps = 1'000'000, budgetsInAll = 4;
  if (++stepsOfOrigin[current.origin] > stepBudget) {
    isOutOfBudget = true;
    checker.veto({current, std::nullopt,
                  Fault{Fault::Kind::Endless, current, current.origin,
                        "it applies again and again, without end", false}});
  }
  isOutOfBudget |= trace.steps.size() > spareSteps + budgetsInAll * stepBudget;
}

/// Each fold of a chain fuses the locations of all before it, which takes
/// quadratic time and memory. We read only the first.
static void shortenLocation(Operation *op) {
  constexpr size_t maxFused = 16;
  if (auto fused = dyn_cast<FusedLoc>(op->getLoc());
      fused && fused.getLocations().size() > maxFused)
    op->setLoc(fused.getLocations().front());
}

void GreedyRun::commit() {
  Attempt attempt = rewriter.finish(current, root);
  eval::Judgement values;
  checker.judge(attempt, objector, [&] {
    // A plugin knows what its own ops mean, and we do not.
    if (needsRun && !isFromPlugin(current.origin))
      values = rewriter.recorder.judge(attempt, valueChecker);
    return values;
  });
  rewriter.recorder.end();
  if (checker.mustStop())
    return;
  trace.record(attempt, options.recordsCauses);
  if (!onlyRetypesLoop(current))
    trace.steps.back().whyNotChecked = std::move(values.reason);
  for (const Removal &removal : attempt.changes.removed)
    frozen.erase(removal.address);
  if (isFolding(current.kind))
    metPlugin = metPlugin || isFromPlugin(current.origin) ||
                llvm::any_of(attempt.changes.made, isFromPlugin);
  llvm::for_each(attempt.changes.made, shortenLocation);
  // Inlining may bring blocks into a region that had one.
  for (Operation *op : attempt.changes.made)
    mayHaveCycles |= op->getNumSuccessors() != 0;

  if (isFolding(current.kind) || current.kind == RewriteKind::Regions)
    checkBudget();
  if (options.onStep && !checker.isRunLost()) {
    detach();
    options.onStep(trace.steps.size() - 1, trace.steps.back(), draft);
    attach();
  }
}
