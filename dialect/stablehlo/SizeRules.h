// How the sizes of a StableHLO op relate. Each op states its rules once; the
// verifier listens to them, and so does the shape analysis.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_SIZERULES_H
#define TENSOR_LSP_DIALECT_STABLEHLO_SIZERULES_H

#include "mlir/IR/Operation.h"

namespace tlsp::hlo {

/// A formula over the dims of ranked tensors and the elements of small ones.
class Size {
public:
  enum class Kind { Number, Dim, Element, Add, Sub, Mul, FloorDiv, Max };
  struct Term {
    Kind kind;
    /// A number itself, or which dim or element of `value`.
    int64_t number = 0;
    mlir::Value value;
  };

  Size(int64_t number) : terms{{Kind::Number, number}} {}
  static Size dim(mlir::Value tensor, int64_t index) {
    return Size({Kind::Dim, index, tensor});
  }
  /// Of a tensor of integers, in row-major order. Rank 0 has element 0.
  static Size element(mlir::Value tensor, int64_t index) {
    return Size({Kind::Element, index, tensor});
  }

  friend Size operator+(Size a, const Size &b) { return a.join(Kind::Add, b); }
  friend Size operator-(Size a, const Size &b) { return a.join(Kind::Sub, b); }
  friend Size operator*(Size a, const Size &b) { return a.join(Kind::Mul, b); }
  friend Size floorDiv(Size a, const Size &b) {
    return a.join(Kind::FloorDiv, b);
  }
  friend Size max(Size a, const Size &b) { return a.join(Kind::Max, b); }

  /// Null unless it is just a number, a dim or an element.
  const Term *getLeaf() const {
    return terms.size() == 1 ? terms.data() : nullptr;
  }

  /// Computes it in any domain, with `T leaf(const Term &)` and
  /// `T combine(Kind, T, T)`.
  template <typename Leaf, typename Combine>
  auto evaluate(Leaf leaf, Combine combine) const {
    llvm::SmallVector<decltype(leaf(terms[0])), 4> stack;
    for (const Term &term : terms) {
      if (term.kind <= Kind::Element) {
        stack.push_back(leaf(term));
        continue;
      }
      auto right = stack.pop_back_val();
      stack.back() = combine(term.kind, stack.back(), right);
    }
    return stack.pop_back_val();
  }

private:
  explicit Size(Term leaf) : terms{leaf} {}
  Size &&join(Kind kind, const Size &other) {
    const Term *leaf = other.getLeaf();
    if (leaf && leaf->kind == Kind::Number && kind != Kind::Max &&
        leaf->number == (kind == Kind::Mul || kind == Kind::FloorDiv))
      return std::move(*this);
    terms.append(other.terms);
    terms.push_back({kind});
    return std::move(*this);
  }

  /// In postfix order.
  llvm::SmallVector<Term, 1> terms;
};

/// Hears what holds whenever an op runs. The values are the op's operands and
/// results, the arguments of its regions, and what those return.
class SizeListener {
public:
  virtual ~SizeListener() = default;

  /// A rule that gives a size of a result or of a region's argument has that
  /// dim alone as `a`; a dim may get several. Other rules tie operands. For
  /// `get_dimension_size`, `a` is the result's element.
  virtual void equal(const Size &a, const Size &b) = 0;
  /// A broadcast: `a` is the operand's dim, and `b` the result's.
  virtual void oneOrEqual(const Size &a, const Size &b) = 0;
  virtual void atMost(const Size &a, const Size &b) = 0;
  /// A reshape: both have the same number of elements.
  virtual void sameCount(mlir::Value result, mlir::Value operand) = 0;
};

/// Tells `listener` the rules of a valid op. False for an op that is not of the
/// built-in StableHLO. No rule says what flows through `while`, `if`, `case`,
/// tuples, `composite` or `custom_call`, where a `?` may differ from run to
/// run.
bool stateSizeRules(mlir::Operation *op, SizeListener &listener);

} // namespace tlsp::hlo

#endif
