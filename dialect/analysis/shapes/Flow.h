// How values pass unchanged through branches, regions and calls.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_FLOW_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_FLOW_H

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include <optional>

namespace tlsp {

/// The way from one function to another. This one reads the IR; a host that has
/// an index, or knows the IR to be partial, overrides it.
class Symbols {
public:
  virtual ~Symbols() = default;

  /// Null if it is not known.
  virtual mlir::Operation *findCallee(mlir::CallOpInterface call);
  /// Every op that mentions `function`; nothing if there may be others.
  virtual std::optional<llvm::SmallVector<mlir::Operation *>>
  findUsers(mlir::Operation *function);
  /// The name of an op of an unknown dialect, and otherwise nothing.
  virtual std::string getUnknownName(mlir::Operation *op);

  /// The function that is being analysed, if it is just one.
  mlir::Operation *subject = nullptr;

private:
  mlir::SymbolTableCollection tables;
};

/// Links are made on demand, one op, block or function at a time.
class Flow {
public:
  /// `opened` is a public function to treat as if it were private.
  explicit Flow(Symbols &symbols, mlir::Operation *opened = nullptr)
      : symbols(symbols), opened(opened) {}

  /// All the operands that arrive in a block argument or a result; none if
  /// something else may arrive too.
  llvm::ArrayRef<mlir::OpOperand *> getSources(mlir::Value value);
  /// All the values in which `operand` arrives, and whose type it must have;
  /// none if it goes anywhere else too.
  llvm::ArrayRef<mlir::Value> getTargets(mlir::OpOperand &operand);
  /// Whether `operand` alone gives a result of the opened function, which
  /// nothing in sight mentions.
  bool leavesOpened(mlir::OpOperand &operand);
  /// Whether `value` is neither in the subject nor in a callee that is entered
  /// whatever the limit.
  bool isAfar(mlir::Value value) const;

  Symbols &symbols;
  /// Each function is analysed on its own, so without these limits a module of
  /// functions that are all tied by calls would take quadratic time.
  size_t maxFunctions = 64, maxCallingFunctions = 32;
  /// Otherwise the arguments of the subject's callees have no sources.
  bool linksCallees = true;

private:
  struct Function {
    /// For each result, what is returned.
    llvm::SmallVector<llvm::SmallVector<mlir::OpOperand *, 1>> returned;
    bool linked = false, isUnused = false;
  };

  void link(llvm::ArrayRef<mlir::OpOperand *> operands, mlir::Value target);
  void linkBlock(mlir::Block *block);
  void linkRegions(mlir::Operation *op);
  void linkLoop(mlir::Operation *op);
  void linkCallers(mlir::Operation *function);
  mlir::Operation *findCallee(mlir::CallOpInterface call);
  /// Null for a function that is not followed.
  Function *enter(mlir::Operation *function);
  bool isFollowed(mlir::Operation *function) const;

  mlir::Operation *opened;
  llvm::DenseSet<void *> linked;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Function>> functions;
  /// The functions that are entered whatever the limit, and whether theirs are.
  llvm::DenseMap<mlir::Operation *, bool> unlimited;
  size_t limitedFunctions = 0;
  /// The lists have no inline room, so they stay put when a map grows.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::OpOperand *, 0>> sources;
  llvm::DenseMap<mlir::OpOperand *, llvm::SmallVector<mlir::Value, 0>> targets;
};

} // namespace tlsp

#endif
