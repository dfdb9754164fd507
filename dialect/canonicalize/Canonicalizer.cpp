#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/canonicalize/driver/GreedyRun.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace tlsp;

/// After this many runs, a veto holds for its op whatever surrounds it.
constexpr unsigned exactRuns = 6;

namespace {
/// Finds the step that spoilt a result although its own checks passed, which
/// happens when a pattern changes the IR behind its rewriter's back.
struct Bisection {
  std::optional<std::string> findInvalidityAfter(size_t steps) const {
    GreedyRun run(scope, options, library, vetoes, checker);
    run.execute(steps);
    return findInvalidity(run.getDraft().getRoot(), reparse);
  }

  /// None if the original is to blame.
  std::optional<Veto> findCulprit(ArrayRef<Step> steps,
                                  std::string complaint) const {
    if (findInvalidityAfter(0))
      return std::nullopt;
    size_t valid = 0, invalid = steps.size();
    while (invalid - valid > 1) {
      size_t middle = (valid + invalid) / 2;
      std::optional<std::string> found = findInvalidityAfter(middle);
      (found ? invalid : valid) = middle;
      complaint = found.value_or(complaint);
    }
    const Rewrite &rewrite = steps[valid].rewrite;
    return Veto{rewrite, std::nullopt,
                Fault{Fault::Kind::InvalidResult, rewrite, rewrite.origin,
                      complaint, false}};
  }

  Operation *scope;
  CanonicalizeOptions options;
  PatternLibrary &library;
  Vetoes &vetoes;
  eval::ValueChecker &checker;
  bool reparse;
};
} // namespace

Canonicalizer::Canonicalizer(MLIRContext &context)
    : patterns(std::make_unique<PatternLibrary>(context)),
      checker(std::make_unique<eval::ValueChecker>()) {}

Canonicalizer::~Canonicalizer() = default;

Canonicalized Canonicalizer::run(Operation *scope,
                                 const CanonicalizeOptions &options) {
  patterns->refresh();
  Vetoes vetoes, culprits;
  for (unsigned runs = 1;; ++runs) {
    if (runs > exactRuns)
      vetoes.broaden();
    GreedyRun run(scope, options, *patterns, vetoes, *checker);
    run.execute();
    if (run.isLost())
      continue;
    if (run.hasGivenUp())
      return run.takeResult();
    bool reparse = run.hasMetPlugin();
    std::optional<std::string> complaint;
    Operation *root = run.getDraft().getRoot();
    if (!run.getSteps().empty() && (reparse || !verifier.accepts(root)))
      complaint = findInvalidity(root, reparse);
    Canonicalized result = run.takeResult();
    if (!complaint)
      return result;

    Bisection bisection{scope, options, *patterns, vetoes, *checker, reparse};
    bisection.options.onStep = nullptr;
    std::optional<Veto> veto = bisection.findCulprit(result.steps, *complaint);
    if (!veto)
      return result;
    // The other vetoes may only have been for the damage that this one did.
    culprits.add(*veto);
    vetoes = culprits;
    runs = 0;
  }
}

bool Canonicalizer::stockPassEnds(Operation *scope, int64_t maxRewrites) {
  patterns->refresh();
  ScopedDiagnosticHandler silence(scope->getContext(), [](Diagnostic &) {});
  // Folders look up symbols in the ops around.
  OwningOpRef<Operation *> copy = scope->clone();
  if (Block *block = scope->getBlock())
    block->getOperations().insert(scope->getIterator(), *copy);
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal(true)
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal)
      .setMaxNumRewrites(maxRewrites);
  return succeeded(
      applyPatternsGreedily(*copy, patterns->getPatterns(), config));
}
