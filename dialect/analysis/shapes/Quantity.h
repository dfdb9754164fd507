#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_QUANTITY_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_QUANTITY_H

#include "mlir/IR/Value.h"
#include <optional>

namespace tlsp {

/// One number that a value has at run time.
struct Quantity {
  enum class Kind : uint8_t {
    /// The value itself, of type `index`.
    Index,
    Rank,
    Size,
    Stride,
    Offset,
  };

  mlir::Value value;
  Kind kind = Kind::Index;
  /// For a size or a stride.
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

} // namespace tlsp

#endif
