// The inside of a Draft, shared by the files that implement it.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_DRAFTSTATE_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_DRAFTSTATE_H

#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/ValueMaps.h"
#include "mlir/IR/IRMapping.h"
#include <vector>

namespace tlsp {

struct Draft::State : mlir::RewriterBase::Listener {
  struct OpInfo {
    mlir::Operation *original = nullptr;
    mlir::Operation *predecessor = nullptr;
    mlir::Operation *origin = nullptr;
    bool scaffolding = false;
    /// These two hold only until the changes are settled.
    bool fresh = false;
    bool modified = false;
  };

  /// A value that stands or stood for others. Replacing it links its slot to
  /// the replacement's, so a chain of replacements takes linear time.
  struct Slot {
    mlir::Value value;
    /// Of a block argument, which MLIR may erase without notice.
    mlir::Block *owner;
    unsigned next;
  };

  /// The originals that the entry arguments of one region continued.
  struct ArgumentNames {
    unsigned region;
    llvm::SmallVector<mlir::Value, 4> predecessors;
  };

  /// What it takes to find the heir of the Removal with the same index.
  struct Estate {
    mlir::Operation *parent;
    /// How many removals it spans, with those of the ops inside it.
    unsigned extent = 1;
    llvm::SmallVector<mlir::Value, 1> resultPredecessors;
    llvm::SmallVector<std::optional<unsigned>, 1> resultSlots;
    llvm::SmallVector<ArgumentNames, 0> arguments;
  };

  explicit State(mlir::Operation *originalRoot) : originalRoot(originalRoot) {}
  ~State() override;

  void indexCopies();
  void copyExcerpt(llvm::ArrayRef<mlir::Operation *> focus);

  unsigned getSlot(mlir::Value value);
  mlir::Value resolve(unsigned slot);
  mlir::Value getOriginal(mlir::Value value) const;
  mlir::Value getPredecessor(mlir::Value value) const;
  mlir::Value getCurrent(mlir::Value original);
  void replace(mlir::Value from, mlir::Value to);
  void forget(mlir::Value value);

  bool hasChanges() const;
  /// Decides which new op continues which old one.
  Changes settle(mlir::Operation *origin);

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint previous) override;
  void notifyOperationModified(mlir::Operation *op) override;
  using Listener::notifyOperationReplaced;
  void notifyOperationReplaced(mlir::Operation *op,
                               mlir::ValueRange replacements) override;
  void notifyOperationErased(mlir::Operation *op) override;
  void notifyBlockErased(mlir::Block *block) override;

  mlir::Operation *originalRoot;
  mlir::Operation *root = nullptr;
  /// From the original to the copy as first made; its targets may be gone.
  mlir::IRMapping copies;
  /// Every live op.
  llvm::DenseMap<mlir::Operation *, OpInfo> ops;
  /// Live blocks, with their originals if they are copies.
  llvm::DenseMap<mlir::Block *, mlir::Block *> blocks;
  /// For the blocks that an excerpt holds in part.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Operation *>> excerpts;
  /// Overrides the rule that a copy continues its original.
  DenseValueMap<mlir::Value> predecessors;

  std::vector<Slot> slots;
  DenseValueMap<unsigned> slotOfLive, slotOfOriginal;

  Changes pending;
  std::vector<Estate> estates;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<ArgumentNames, 0>>
      erasedArguments;
};

} // namespace tlsp

#endif
