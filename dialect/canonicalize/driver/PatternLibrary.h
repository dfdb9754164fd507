#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_PATTERNLIBRARY_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_PATTERNLIBRARY_H

#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/StringSaver.h"

namespace tlsp {

struct Guard;

/// The canonicalization patterns of a context, with their names and guards.
class PatternLibrary {
public:
  struct Entry {
    llvm::StringRef name;
    llvm::SmallVector<const Guard *, 1> guards;
    /// It is linalg's pattern that makes dynamic operands static, which is slow
    /// to find that there are none.
    bool infersShapes = false;
    /// It is right whatever the values are, so its steps need no run.
    bool isProven = false;
  };

  explicit PatternLibrary(mlir::MLIRContext &context) : context(context) {}

  /// Collects the patterns again if more dialects were loaded.
  void refresh();
  const mlir::FrozenRewritePatternSet &getPatterns() const { return patterns; }
  mlir::PatternApplicator &getApplicator() { return *applicator; }

  /// The reference is good until the next call.
  const Entry &lookup(mlir::OperationName op, const mlir::Pattern *pattern);
  const Entry &lookupFold(mlir::OperationName op) {
    return lookup(op, nullptr);
  }

private:
  mlir::MLIRContext &context;
  size_t registeredOps = 0;
  mlir::FrozenRewritePatternSet patterns;
  std::unique_ptr<mlir::PatternApplicator> applicator;
  llvm::DenseMap<std::pair<mlir::OperationName, const mlir::Pattern *>, Entry>
      entries;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver names{allocator};
};

} // namespace tlsp

#endif
