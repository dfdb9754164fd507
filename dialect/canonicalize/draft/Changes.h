#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_CHANGES_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_CHANGES_H

#include "dialect/ir/QuickVerifier.h"

namespace tlsp {

/// What is remembered of an erased op.
struct Removal {
  /// Only for comparing: the op is gone.
  mlir::Operation *address;
  mlir::OperationName name;
  mlir::Location location;
  mlir::Operation *origin;
  mlir::Operation *predecessor;
  /// Only for comparing: they may be gone too.
  llvm::SmallVector<mlir::Value, 4> operands;
  /// The ops that defined its operands and outlived the rewrite.
  llvm::SmallVector<mlir::Operation *, 4> producers;
  llvm::SmallVector<mlir::Type, 1> resultTypes;
  /// One for each result; null where there is none.
  llvm::SmallVector<mlir::Value, 1> replacements;
  llvm::SmallVector<mlir::NamedAttribute, 0> discardable;
  /// Left empty if the rewrite had made no op that could inherit them.
  llvm::SmallVector<mlir::NamedAttribute, 0> inherent;
  /// It went with an op around it.
  bool nested = false;
  /// The op that continues it, if any.
  mlir::Operation *heir = nullptr;
};

/// What one rewrite did to a draft. The ops that it lists are alive.
struct Changes {
  /// With the new ops inside them.
  llvm::SmallVector<mlir::Operation *, 4> made;
  llvm::SmallVector<mlir::Operation *, 4> modified;
  llvm::SmallVector<mlir::Operation *, 0> moved;
  llvm::SmallVector<Removal, 1> removed;
  /// Producers that still exist, each with the new op that was built after it.
  llvm::SmallVector<std::pair<mlir::Operation *, mlir::Operation *>, 0> twins;
};

/// Whether this is tensor.cast or memref.cast.
bool isShapeCast(mlir::OperationName name);
inline bool isShapeCast(mlir::Operation *op) {
  return op && isShapeCast(op->getName());
}

/// The discardable attributes of `op`, without caches.
llvm::SmallVector<mlir::NamedAttribute, 0>
getUserAttributes(mlir::Operation *op);
llvm::SmallVector<mlir::NamedAttribute, 0>
getInherentAttributes(mlir::Operation *op);

} // namespace tlsp

#endif
