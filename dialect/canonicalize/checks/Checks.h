// The checks that every rewrite passes, whoever wrote it. Each repairs what it
// can, and returns a fault that is not `repaired` for what it cannot.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_CHECKS_CHECKS_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_CHECKS_CHECKS_H

#include "dialect/canonicalize/driver/Attempt.h"

namespace tlsp {

/// A fold may not make a constant of more elements than this out of less.
inline constexpr int64_t maxFoldedElements = 1 << 20;

using Faults = llvm::SmallVector<Fault, 0>;

/// Gives rebuilt ops the attributes that they had.
void checkAttributes(const Attempt &attempt, Faults &faults);

/// The producers that the rewrite took in without their attributes, each with
/// the fault that it will be if that producer is erased.
llvm::SmallVector<std::pair<mlir::Operation *, Fault>, 0>
findAbsorbedAttributes(const Attempt &attempt);

/// Reports the casts back without which the IR would not verify.
void checkCastsBack(const Attempt &attempt, Faults &faults);

/// Puts back the tensor encodings that new ops lack.
void checkEncodings(const Attempt &attempt, Faults &faults);

/// Whether `value` comes from a chain of casts whose types contradict each
/// other.
bool isFailingCast(mlir::Value value);
void checkNewCasts(const Attempt &attempt, Faults &faults);

void checkConstantSizes(const Attempt &attempt, Faults &faults);

bool leavesNullOperand(const Attempt &attempt);

/// Checks the ops that were made or changed, but for those known as `broken`.
void checkValidity(const Attempt &attempt,
                   const llvm::DenseSet<mlir::Operation *> &broken,
                   QuickVerifier &verifier, Faults &faults);

/// Why `scope` does not verify or, with `reparse`, print and parse again.
std::optional<std::string> findInvalidity(mlir::Operation *scope, bool reparse);

/// Whether it erased, copied or moved a stand-in, changed the types that one
/// uses, or moved an op into or out of one.
bool disturbsStandIn(const Attempt &attempt);

/// The ops that are on a cycle of uses or depend on one, in the order of the
/// IR.
llvm::SmallVector<mlir::Operation *> findCyclicOps(mlir::Operation *scope);

} // namespace tlsp

#endif
