// Tensor and memref types, ordered by how much they state.

#ifndef TENSOR_LSP_DIALECT_IR_SHAPETYPES_H
#define TENSOR_LSP_DIALECT_IR_SHAPETYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include <optional>

namespace tlsp {

struct StridedLayout {
  llvm::SmallVector<int64_t> strides;
  int64_t offset = 0;
};

/// Nothing but for a ranked memref with strides.
std::optional<StridedLayout> getLayout(mlir::Type type);
bool hasIdentityLayout(mlir::Type type);

/// A builtin tensor or memref, ranked or not.
bool isTensorOrMemRef(mlir::Type type);
/// A tensor or memref that leaves its rank, a size, a stride or its offset
/// open.
bool isOpen(mlir::Type type);

/// A tensor with an encoding, or a memref with a layout, of an unknown dialect,
/// whose owner may allow it with only this shape.
bool hasUnknownEncoding(mlir::Type type);
/// The same, or a memref whose unknown memory space may be a layout.
bool mayForbidNewShape(mlir::Type type);

/// Whether a cast between these types checks a rank, size, stride or offset.
bool castAsserts(mlir::Type from, mlir::Type to);

/// Whether every value of type `tight` also is one of type `loose`, so that a
/// cast from the one to the other checks nothing.
bool refines(mlir::Type tight, mlir::Type loose);
/// The tightest type that both `a` and `b` refine, as both do `loose`.
mlir::Type generalize(mlir::Type a, mlir::Type b, mlir::Type loose);

/// `type` with another shape, and for a memref another layout if one is given.
/// A ranked memref's identity or affine layout stays.
mlir::Type withShape(mlir::Type type, llvm::ArrayRef<int64_t> shape,
                     const std::optional<StridedLayout> &layout = std::nullopt);
/// A memref type without its layout, if that only spells out the identity.
mlir::Type dropContiguousLayout(mlir::Type type);

/// A tensor.cast or memref.cast.
bool isShapeCast(mlir::Operation *op);

} // namespace tlsp

#endif
