#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_GREEDYRUN_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_GREEDYRUN_H

#include "dialect/canonicalize/driver/PatternLibrary.h"
#include "dialect/canonicalize/driver/RewriteChecker.h"
#include "dialect/canonicalize/driver/StepTracer.h"
#include "dialect/canonicalize/driver/WatchedRewriter.h"

namespace tlsp {

/// One pass of a draft to its fixed point. It visits ops as MLIR's greedy
/// driver does, which cannot be used because it lets no one see or stop a fold.
class GreedyRun {
public:
  GreedyRun(mlir::Operation *scope, const CanonicalizeOptions &options,
            PatternLibrary &library, Vetoes &vetoes,
            eval::ValueChecker &valueChecker);
  ~GreedyRun();

  /// Stops early once there are `maxSteps` steps.
  void execute(size_t maxSteps = SIZE_MAX);
  /// Whether a rewrite was vetoed, so that another run is needed.
  bool isLost() const { return checker.isRunLost(); }
  const Draft &getDraft() const { return draft; }
  llvm::ArrayRef<Step> getSteps() const { return trace.steps; }
  /// Whether a step involved an op of a dialect that is not MLIR's own.
  bool hasMetPlugin() const { return metPlugin; }
  /// Whether it stopped short, as it had too many steps.
  bool hasGivenUp() const { return isOutOfBudget && !isLost(); }
  Canonicalized takeResult();

private:
  /// The constants that are hoisted to the top of each region.
  using Constants = llvm::DenseMap<
      std::tuple<mlir::Region *, mlir::Dialect *, mlir::Attribute, mlir::Type>,
      mlir::Operation *>;

  void attach();
  void detach();
  void survey();
  bool isOver() const;
  void iterate();
  void seedWorklist();
  bool mergeOrHoist(mlir::Operation *op, Constants &constants,
                    llvm::DenseSet<mlir::Operation *> &hoisted);
  void simplifyRegions(bool onlyUnreachable);

  void visit(mlir::Operation *op);
  bool tryFold(mlir::Operation *op);
  void noticeReplacedResults(mlir::Operation *op,
                             llvm::ArrayRef<mlir::OpOperand *> firstUses);
  bool replaceWithFolded(mlir::Operation *op,
                         llvm::ArrayRef<mlir::OpFoldResult> folded);
  void tryPatterns(mlir::Operation *op);
  void completeShapes();
  void followDestinations();
  bool tryRedo(mlir::Operation *op);

  /// Whether to attempt this rewrite of the op in `root`.
  bool begin(RewriteKind kind, const PatternLibrary::Entry &entry);
  bool isTidying(RewriteKind kind) const;
  void commit();
  void checkBudget();
  /// Cleans up after an attempt that failed.
  void abandon();
  void focusOn(mlir::Operation *op);

  const CanonicalizeOptions &options;
  PatternLibrary &library;
  Vetoes &vetoes;
  eval::ValueChecker &valueChecker;
  Draft draft;
  mlir::Operation *scope;
  Worklist worklist;
  WatchedRewriter rewriter;
  RewriteChecker checker;
  StepTracer trace;
  std::vector<Refusal> refusals;

  /// Ops that no rewrite may start from.
  llvm::DenseSet<mlir::Operation *> frozen;
  bool mayHaveCycles = false;
  bool metPlugin = false;
  size_t maxSteps = 0;
  /// For the steps of one original op.
  size_t stepBudget = 0;
  llvm::DenseMap<mlir::Operation *, size_t> stepsOfOrigin;
  bool isOutOfBudget = false;

  Snapshot root;
  Rewrite current;
  bool needsRun = false;
  /// The guard that expects the current rewrite to go wrong.
  const Guard *objector = nullptr;
  /// A vetoed rewrite of the root that its guard can make rightly.
  std::optional<Veto> redo;
  /// The stock pass would not get past the first fault on the root.
  bool hasLeftOut = false;
};

} // namespace tlsp

#endif
