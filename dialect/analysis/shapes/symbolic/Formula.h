// Sizes as polynomials over symbols, and over what no polynomial can say. Each
// has one normal form and is made once, so equal pointers mean equal numbers.
// MLIR's affine expressions will not do: they cannot cancel `b * t floordiv t`,
// and have no `min` or `max`.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_FORMULA_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_FORMULA_H

#include "dialect/analysis/shapes/Extent.h"
#include "dialect/analysis/shapes/Quantity.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace tlsp {

struct Formula;

/// A number that formulas are written in.
struct SizeSymbol {
  Quantity quantity;
  /// Otherwise it stands for a number whose formula is lost at `quantity`.
  bool isInput = false;
  /// What the file calls it, if anything.
  llvm::StringRef name;
  /// For a call's result: what was lost inside the callee.
  const SizeSymbol *cause = nullptr;
};

struct Factor {
  enum class Kind : uint8_t {
    Symbol,
    FloorDiv,
    Mod,
    /// These two round towards zero.
    Quotient,
    Remainder,
    Min,
    Max,
    /// These two are 1 or 0.
    IsNonNegative,
    IsZero,
    /// The second operand if the first is 1, and the third if it is 0.
    Select,
  };

  Kind kind;
  unsigned id;
  llvm::SmallVector<const Formula *, 2> operands;
  SizeSymbol symbol;
  Extent bounds;
};

struct Formula {
  struct Term {
    int64_t coefficient;
    /// Sorted by their ids.
    llvm::SmallVector<const Factor *, 2> factors;
  };

  /// Those of the highest degree come first. Zero has none.
  llvm::SmallVector<Term, 1> terms;
  Extent bounds;
  /// The length of its text, in numbers and names.
  unsigned weight = 0;
  /// A symbol in it that is no input; null if there is none.
  const SizeSymbol *lost = nullptr;
  /// It has a quotient or a remainder.
  bool truncates = false;

  std::optional<int64_t> getConstant() const;
  /// The term without factors.
  int64_t getOffset() const;
  /// Null unless it is one factor and nothing else.
  const Factor *getFactor() const;
  /// In the order of first mention, each once.
  llvm::SmallVector<const SizeSymbol *> getSymbols() const;
};

/// Owns formulas. Each operation gives null if an operand is null, or if the
/// result is undefined, overflows or is too long to be of use.
class FormulaPool {
public:
  using Ref = const Formula *;

  Ref constant(int64_t value);
  /// A new one on each call.
  Ref symbol(SizeSymbol symbol, Extent bounds);
  Ref add(Ref a, Ref b);
  Ref add(Ref a, int64_t b) { return add(a, constant(b)); }
  Ref subtract(Ref a, Ref b) { return add(a, negate(b)); }
  Ref negate(Ref a) { return multiply(a, constant(-1)); }
  Ref multiply(Ref a, Ref b);
  Ref apply(Factor::Kind kind, llvm::ArrayRef<Ref> operands);

  /// Conditions are 1 or 0.
  Ref invert(Ref condition) { return add(negate(condition), 1); }
  Ref differ(Ref a, Ref b) {
    return invert(apply(Factor::Kind::IsZero, subtract(a, b)));
  }
  Ref sign(Ref a);
  /// The size that two sizes broadcast to.
  Ref broadcast(Ref a, Ref b, bool mayBeEmpty);

  /// Puts `replacement` in place of each symbol. It gives the symbol's own
  /// formula, its second argument, to keep it.
  Ref replace(Ref formula,
              llvm::function_ref<Ref(const SizeSymbol &, Ref)> replacement);
  /// What `symbol` must be for `zero` to be 0. Null unless that is linear in
  /// it, and leaves no fraction.
  Ref solveFor(Ref zero, const SizeSymbol &symbol);
  /// Floors each quotient and remainder for which that is the same.
  Ref preferFloors(Ref formula);
  /// The same number with no factors but symbols, floordiv, mod, min and max.
  Ref spellOut(Ref formula);

  /// These say no unless there is proof.
  bool isNonNegative(Ref formula, unsigned depth = 3);
  bool areNeverEqual(Ref a, Ref b);

private:
  using Terms = llvm::SmallVector<Formula::Term, 4>;
  using Rebuild =
      llvm::function_ref<Ref(const Factor &, llvm::ArrayRef<Ref> operands)>;

  Ref sum(Terms terms);
  Ref wrap(const Factor &factor) { return sum({{1, {&factor}}}); }
  /// The factor as it stands, unless its bounds leave it only one value.
  Ref intern(Factor::Kind kind, llvm::ArrayRef<Ref> operands);
  /// Makes each factor anew, from the inside out.
  Ref rebuild(Ref formula, Rebuild make);

  Ref divideExactly(Ref dividend, Ref divisor);
  Ref floorDiv(Ref a, Ref b);
  Ref floorDiv(Ref a, int64_t divisor);
  Ref mod(Ref a, Ref b);
  Ref truncate(Factor::Kind kind, Ref a, Ref b);
  Ref pick(Factor::Kind kind, Ref a, Ref b);
  Ref testZero(Ref a);
  Ref select(Ref condition, Ref a, Ref b);
  Ref matchFloor(Ref condition, Ref a, Ref b);

  llvm::BumpPtrAllocator keys;
  std::deque<Formula> formulas;
  std::deque<Factor> factors;
  llvm::DenseMap<llvm::ArrayRef<int64_t>, Ref> knownFormulas, knownFactors;
};

/// "b * (t floordiv 2) + 5", for a formula that is spelt out.
std::string
printFormula(const Formula &formula,
             llvm::function_ref<std::string(const SizeSymbol &)> getName);

} // namespace tlsp

#endif
