// What an op's `constrain` states its constraints to. They are checked for the
// verifier, and those on sizes are passed on to a `SizeListener`. Comments such
// as "C2" give a constraint's number in the specification.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_RULES_CONSTRAINTS_H
#define TENSOR_LSP_DIALECT_STABLEHLO_RULES_CONSTRAINTS_H

#include "dialect/stablehlo/SizeRules.h"
#include "mlir/IR/BuiltinTypes.h"
#include <variant>

namespace tlsp::hlo {

using mlir::Value, mlir::ValueRange;
using Numbers = llvm::ArrayRef<int64_t>;
using Shape = llvm::SmallVector<Size, 6>;

inline mlir::RankedTensorType typeOf(Value tensor) {
  return llvm::cast<mlir::RankedTensorType>(tensor.getType());
}
inline mlir::Type elementOf(Value tensor) {
  return typeOf(tensor).getElementType();
}
inline int64_t rankOf(Value tensor) { return typeOf(tensor).getRank(); }
inline Size dim(Value tensor, int64_t index) {
  return Size::dim(tensor, index);
}
Shape dimsOf(Value tensor);
bool isConstant(Value value);
/// What the terminator of a region's one block returns.
ValueRange getReturned(mlir::Region &region);

/// Whether they may be the same when the program runs. Quantized element types
/// are not compared.
bool areCompatible(mlir::Type a, mlir::Type b);

/// After the first constraint that fails, the rest are passed over. So a rule
/// need only return early where it would itself index out of range. Each check
/// returns whether all have held so far.
class Constraints {
public:
  /// A piece of a message. A value is named by its place in the op.
  struct Piece {
    Piece(const char *text) : content(llvm::StringRef(text)) {}
    Piece(llvm::StringRef text) : content(text) {}
    Piece(std::integral auto number) : content(int64_t(number)) {}
    Piece(Numbers numbers) : content(numbers) {}
    Piece(mlir::Type type) : content(type) {}
    Piece(Value value) : content(value) {}
    Piece(const Size &size) : content(&size) {}
    std::variant<llvm::StringRef, int64_t, Numbers, mlir::Type, Value,
                 const Size *>
        content;
  };

  /// Without a listener, it verifies.
  Constraints(mlir::Operation *op, SizeListener *listener)
      : op(op), listener(listener) {}

  bool hasFailed() const { return isFailed; }
  explicit operator bool() const { return !isFailed && !isDone; }
  /// What follows holds when the op runs, but StableHLO's verifier does not
  /// check it, and so we must not.
  void stopVerifying() { isDone |= !listener; }

  /// The message goes on from "'stablehlo.x' op needs ".
  bool need(bool holds, std::initializer_list<Piece> message) {
    if (!holds && *this)
      fail(message);
    return bool(*this);
  }

  // Attributes and counts

  bool count(llvm::StringRef what, size_t actual, size_t expected);
  bool atLeast(llvm::StringRef name, Numbers numbers, int64_t least);
  bool sorted(llvm::StringRef name, Numbers numbers);
  /// They are dims of `tensor`, and none comes twice.
  bool dimsIn(llvm::StringRef name, Numbers dims, Value tensor);
  /// One entry for each dim of `tensor`.
  bool perDim(llvm::StringRef name, Numbers numbers, Value tensor);

  // Types

  bool rank(Value tensor, int64_t rank);
  bool element(Value tensor, mlir::Type element);
  bool sameElements(Value a, Value b);
  /// A list of `count` sizes or indices.
  bool listOf(Value tensor, int64_t count);
  /// Checks the types, and says nothing of a `?`.
  bool compatible(Value value, mlir::Type type);
  /// Here not even a `?` may differ.
  bool identical(Value value, mlir::Type type);
  bool compatible(llvm::StringRef what, ValueRange values, ValueRange others);

  // Sizes

  bool equal(const Size &a, const Size &b);
  bool oneOrEqual(const Size &a, const Size &b);
  bool atMost(const Size &a, const Size &b);
  bool multiple(const Size &a, const Size &b);
  bool sameCount(Value result, Value operand);
  bool shape(Value tensor, llvm::ArrayRef<Size> sizes);
  bool sameShape(Value a, Value b);
  bool sameType(Value a, Value b) {
    return sameShape(a, b) && sameElements(a, b);
  }

  /// From static dims and constant operands.
  static std::optional<int64_t> compute(const Size &size);

private:
  void fail(std::initializer_list<Piece> message);

  mlir::Operation *op;
  SizeListener *listener;
  bool isFailed = false, isDone = false;
};

} // namespace tlsp::hlo

#endif
