#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_ATTEMPT_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_ATTEMPT_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/canonicalize/draft/Changes.h"

namespace tlsp {

/// An op as it was before a rewrite. What it points to may be gone by now.
struct Snapshot {
  struct Operand {
    mlir::Value value;
    mlir::Type type;
    mlir::Operation *producer;
    /// The producer's name, as an opaque pointer.
    const void *producerName;
    /// These are set if the producer is a cast.
    mlir::Value castSource;
    mlir::Type castSourceType;
    mlir::Operation *originalCast;
  };

  void take(mlir::Operation *root, const Draft &draft);
  /// Tells apart the situations in which one rewrite meets one op.
  size_t getFingerprint() const;

  mlir::Operation *op;
  mlir::Operation *original;
  bool isCast;
  mlir::DictionaryAttr attributes;
  llvm::SmallVector<Operand, 8> operands;
  llvm::SmallVector<mlir::Type, 2> resultTypes;
};

/// A rewrite that was just made, before it is judged.
struct Attempt {
  /// The root if it is still there, or else its heir; may be null.
  mlir::Operation *getSuccessor() const;
  /// Null if the root is still there.
  const Removal *getRootRemoval() const;
  bool isMade(mlir::Operation *op) const { return made.contains(op); }
  /// Whether `value` is used by a new op or the root, or is a replacement.
  bool reads(mlir::Value value) const { return readValues.contains(value); }
  /// The ops that defined the operands of the root and of the erased ops, and
  /// are still there.
  llvm::SmallVector<mlir::Operation *> getProducers() const;

  /// Fills in the last two members from the others.
  void index();

  Rewrite rewrite;
  const Snapshot &root;
  const Draft &draft;
  Changes changes;
  /// The ops changed in place other than by swapping an operand.
  llvm::SmallPtrSet<mlir::Operation *, 4> edited;
  /// The operands that got a replacement, with their owners.
  llvm::SmallVector<std::pair<mlir::Operation *, mlir::Value>, 4> swaps;
  /// Ops that may have lost a user to an edit in place; they may be gone.
  llvm::SmallVector<mlir::Operation *, 4> released;
  /// The casts that we put after replacements of the wrong type.
  llvm::SmallVector<mlir::Operation *, 0> castsBack;
  /// Some replacement has a type that no cast can mend.
  std::string typeMismatch;

  llvm::SmallPtrSet<mlir::Operation *, 8> made;
  llvm::SmallPtrSet<mlir::Value, 16> readValues;
};

} // namespace tlsp

#endif
