// The stages of a specialization, in their order. Those with `onlyReached` keep
// to what the bindings reach, or else take in all of the program's functions.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_STAGES_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_STAGES_H

#include "dialect/analysis/specialize/BoundProgram.h"

namespace tlsp {

/// A callee whose calls differ in their sizes. The ops are the original's.
struct CalleeSplit {
  mlir::Operation *callee;
  /// For each copy that it needs, the calls that are to go there.
  llvm::SmallVector<llvm::SmallVector<mlir::Operation *>> copies;
};

/// Only the outermost: what they call may need copies once they are made.
std::vector<CalleeSplit> findCalleeSplits(BoundProgram &program,
                                          bool onlyReached);

struct Contradiction {
  /// Of the original.
  mlir::Operation *op;
  /// What follows the op's name in a sentence.
  std::string message;
};

/// The first op that cannot run with the bound sizes. `getName` names a value
/// of the original.
std::optional<Contradiction>
findContradiction(BoundProgram &program,
                  llvm::function_ref<std::string(mlir::Value)> getName);

/// Removes the arithmetic, branches and assertions that the bindings decide.
void foldSizeArithmetic(BoundProgram &program);

/// Tightens types, and gives dynamic ops their static forms.
void carrySizes(BoundProgram &program, bool onlyReached);

/// An op that had to keep casts, because its verifier rejects the static sizes
/// of all its operands. It knows rules that the analysis does not.
std::optional<Contradiction> findRejection(BoundProgram &program);

/// Casts around the entry's calls, given as the original's. Gives those whose
/// casts assert a size.
llvm::SmallVector<mlir::Operation *>
adaptCalls(BoundProgram &program, llvm::ArrayRef<mlir::Operation *> calls);

/// The first thing that its verifier says; empty if `op` is valid.
std::string explainInvalid(mlir::Operation *op);

/// A `cf.assert`, or one of JAX's. Its first operand is the condition.
bool isAssertion(mlir::Operation *op);

} // namespace tlsp

#endif
