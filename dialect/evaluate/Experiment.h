// A change with as much of its surroundings as it takes to run it.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_EXPERIMENT_H
#define TENSOR_LSP_DIALECT_EVALUATE_EXPERIMENT_H

#include "dialect/evaluate/ValueChecker.h"
#include "llvm/ADT/SetVector.h"

namespace tlsp::eval {

/// The values from outside that `op`, or an op inside it, uses.
llvm::SmallVector<mlir::Value, 8> getOuterValues(mlir::Operation *op);

class Experiment {
public:
  struct Action {
    enum class Kind : uint8_t {
      /// An op of the group.
      Own,
      /// An op around it that defines an operand, or writes to memory between
      /// its ops. Both sides have it.
      Context,
      /// Picks an iteration of a loop around it.
      Iterate,
      /// The branch around it took its first, or its second, region.
      AssumeThen,
      AssumeElse,
    };
    Kind kind;
    mlir::Operation *op;
  };

  struct Side {
    const OpGroup &group;
    llvm::SmallVector<Action, 8> actions;
    /// What to use for a value that this side does not define.
    llvm::SmallDenseMap<mlir::Value, mlir::Value, 8> aliases{0};

    mlir::Value resolve(mlir::Value value) const {
      return aliases.lookup_or(value, value);
    }
  };

  enum class Setting : uint8_t {
    /// The constants, sizes and loop bounds that the change is unlikely to rest
    /// on are free, so that one verdict serves for many changes.
    General,
    Literal,
    /// The conditions around the change hold too.
    Assumed,
  };

  /// Follows operands to their definitions `depth` times, and makes inputs of
  /// the rest.
  Experiment(const IrChange &change, int depth, Setting setting);

  /// Equal for experiments that differ only in where they stand; 0 for one
  /// whose outcome depends on that.
  uint64_t getForm() const;

  /// The type that an input is sampled with.
  mlir::Type getType(mlir::Value value) const;

  const IrChange &change;
  Side before, after;
  llvm::SmallSetVector<mlir::Value, 8> inputs;
  llvm::SmallPtrSet<mlir::Operation *, 8> context;
  /// For an input that is a position among a known number of them, that number.
  llvm::SmallDenseMap<mlir::Value, int64_t> extents;
  /// If not, after uses an input that before has no way to, so that the two
  /// will differ whether or not the change is right.
  bool isConnected = true;
  /// It moves an effect too far to tell what happens on the way.
  bool isScattered = false;
  /// Tensors and buffers may have other sizes than their types say.
  bool freesSizes = false;

private:
  bool isOwn(mlir::Value value) const;
  void follow(llvm::SmallVector<mlir::Value, 8> values, int depth,
              bool mayRead);
  void findAssumptions(llvm::SmallVectorImpl<mlir::Value> &conditions);
  llvm::SmallVector<mlir::Operation *> findTimeline();
  void schedule(Side &side, Action action);
  void require(Side &side, mlir::Value value);

  bool isGeneral;
  llvm::SmallPtrSet<mlir::Operation *, 8> own, loops, scheduled;
  llvm::SmallVector<Action, 0> assumptions;
};

} // namespace tlsp::eval

#endif
