#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_QUANTITY_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_QUANTITY_H

#include "dialect/analysis/shapes/Extent.h"
#include "mlir/IR/Value.h"
#include <optional>

namespace tlsp {

/// One number that a value has at run time.
struct Quantity {
  enum class Kind : uint8_t {
    /// The value itself, an index or an integer.
    Index,
    Rank,
    Size,
    Stride,
    Offset,
    /// Of a small tensor of integers, in row-major order, or of a shape.
    Element,
  };

  mlir::Value value;
  Kind kind = Kind::Index;
  /// For a size, a stride or an element.
  unsigned dim = 0;

  static Quantity index(mlir::Value value) { return {value, Kind::Index}; }
  static Quantity rank(mlir::Value value) { return {value, Kind::Rank}; }
  static Quantity offset(mlir::Value value) { return {value, Kind::Offset}; }
  static Quantity size(mlir::Value value, unsigned dim) {
    return {value, Kind::Size, dim};
  }
  static Quantity stride(mlir::Value value, unsigned dim) {
    return {value, Kind::Stride, dim};
  }
  /// For a scalar, the value itself.
  static Quantity element(mlir::Value value, unsigned position);

  /// The same number of another value.
  Quantity of(mlir::Value other) const { return {other, kind, dim}; }
  bool isLayout() const { return kind == Kind::Stride || kind == Kind::Offset; }
  /// The number, if the value's type or the constant that defines it states it.
  std::optional<int64_t> getWritten() const;

  bool operator==(const Quantity &) const = default;
};

/// The sizes of `value` if it had this rank, and for a memref with a strided
/// layout its strides and offset.
llvm::SmallVector<Quantity> getQuantities(mlir::Value value, unsigned rank);
/// The sizes that its type leaves open, and the integers that it holds.
llvm::SmallVector<Quantity> getOpenQuantities(mlir::Value value);

/// An index, an integer or a size of the shape dialect.
bool isNumber(mlir::Type type);
/// Whether the analysis follows the elements of such a value: a shape, or a
/// tensor of few integers.
bool holdsNumbers(mlir::Type type);
/// What an integer of this type, or such an element, can be. An `i1` is 0 or
/// 1, and other signless integers are signed.
Extent getIntegerRange(mlir::Type type);

} // namespace tlsp

#endif
