// What `mlir-opt --canonicalize` does, minus its faults, with a record of each
// step. Every feature that folds goes through here.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_CANONICALIZER_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_CANONICALIZER_H

#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/QuickVerifier.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tlsp {

class PatternLibrary;
struct Counterexample;
namespace eval {
class ValueChecker;
} // namespace eval

enum class RewriteKind { Pattern, Fold, EraseDead, MergeConstant, Regions };

/// Names a rewrite in a way that holds from one run to the next.
struct Rewrite {
  RewriteKind kind;
  /// The original op that the rewrite's root descends from.
  mlir::Operation *origin;
  /// Readable, such as "FoldTensorCastProducerOp" or "arith.addi fold". It
  /// lives as long as the canonicalizer.
  llvm::StringRef name;

  bool operator==(const Rewrite &) const = default;
};

/// A tensor.cast or memref.cast that a step looked through or absorbed.
struct CastFold {
  /// The original cast; null if an earlier step made it.
  mlir::Operation *cast;
  /// The origin of the user or producer that took it in; null if the cast
  /// merely vanished, as an identity does.
  mlir::Operation *into;
  bool intoProducer;
  mlir::Type before, after;
};

struct Step {
  Rewrite rewrite;
  /// Whether the root was made by an earlier step.
  bool rootIsNew;
  /// Earlier steps without which this one would not have happened.
  llvm::SmallVector<unsigned, 2> causes;
  /// The origins of the ops that it replaced, erased or changed, but for those
  /// that only had an operand swapped for its replacement.
  llvm::SmallVector<mlir::Operation *, 2> touched;
  llvm::SmallVector<CastFold, 0> casts;
  /// A result or operand of the root got a more static type.
  bool gainsShape;
  /// The root's results became constants.
  bool makesConstant;
  /// All it did was to reorder the operands of a commutative op.
  bool reordersOperands = false;
  /// Why it could not be checked that it keeps the values; empty if it does.
  /// A step that changes them is left out.
  std::string whyNotChecked;
};

/// Something that the stock canonicalizer does wrong.
struct Fault {
  enum class Kind {
    DropsAttribute,
    DropsEncoding,
    InvalidResult,
    WrongValue,
    /// It would build a constant too large to hold.
    Runaway,
    /// It would never stop, to judge by our run, which may take another course.
    Endless,
    /// It is left out, although the stock pass is not known to go wrong.
    Unproven,
    /// A known crash, foreseen without running into it.
    Crash,
    NotConverged,
  };
  Kind kind;
  Rewrite rewrite;
  /// The original op that suffers.
  mlir::Operation *victim;
  /// The attribute's name, the verifier's message, the missed precondition.
  std::string detail;
  /// Whether we made the rewrite rightly instead of leaving it out.
  bool repaired;
  /// Set if running the ops showed the fault. Its values are originals, or
  /// null.
  std::shared_ptr<const Counterexample> counterexample;
};

/// Why a pattern left an op alone, in the pattern's own words.
struct Refusal {
  Rewrite rewrite;
  std::string reason;
};

struct CanonicalizeOptions {
  /// Copy only an excerpt around these original ops; empty for everything.
  llvm::ArrayRef<mlir::Operation *> focus;
  /// Rewrites for which this is false are skipped. Unset allows all.
  std::function<bool(const Rewrite &)> allow;
  /// Whatever `allow` says, tidy up after the allowed rewrites: erase what they
  /// left dead, and merge a cast that they made with a cast next to it.
  bool tidy = true;
  /// Hoist and merge constants, as the pass does.
  bool hoistConstants = true;
  /// Make rewrites that lose an attribute too: the unsafe fix.
  bool allowLosingAttributes = false;
  bool recordRefusals = false;
  /// Off, a step tells only its rewrite and what it touched, and `tidy` erases
  /// no original.
  bool recordsCauses = true;
  /// Off, only running the ops finds a wrong value: to measure how well it
  /// does.
  bool usesValueGuards = true;
  /// Called before each attempt, so that a crash can be pinned on it.
  std::function<void(const Rewrite &)> onAttempt;
  /// Called after each step that stands. A run may start over to leave a
  /// rewrite out; `index` then begins again at 0.
  std::function<void(unsigned index, const Step &, const Draft &)> onStep;
};

struct Canonicalized {
  /// It verifies if the original did.
  Draft draft;
  llvm::SmallVector<Step, 0> steps;
  std::vector<Fault> faults;
  std::vector<Refusal> refusals;
  /// It stopped short, with more steps than we keep.
  bool hasGivenUp = false;
};

class Canonicalizer {
public:
  explicit Canonicalizer(mlir::MLIRContext &context);
  ~Canonicalizer();

  /// Canonicalizes a copy of what is inside `scope`. The patterns are those of
  /// the dialects loaded by now.
  Canonicalized run(mlir::Operation *scope,
                    const CanonicalizeOptions &options = {});
  /// Runs the stock pass, unguarded, on a copy: it may crash or hang. False if
  /// it has not settled when each iteration may make `maxRewrites`.
  bool stockPassEnds(mlir::Operation *scope, int64_t maxRewrites);

private:
  std::unique_ptr<PatternLibrary> patterns;
  QuickVerifier verifier;
  std::unique_ptr<eval::ValueChecker> checker;
};

} // namespace tlsp

#endif
