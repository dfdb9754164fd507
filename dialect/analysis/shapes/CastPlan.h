// Removing casts by tightening the types between them.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_CASTPLAN_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_CASTPLAN_H

#include "dialect/analysis/shapes/Retyping.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <vector>

namespace tlsp {

class Draft;

/// One connected change of types. It only ever adds casts that forget, for the
/// uses that need the old type, and removes none that checks anything.
struct CastPlan {
  /// The values that get a tighter type. For the result of a cast, this is the
  /// type of the value that takes its place.
  llvm::MapVector<mlir::Value, mlir::Type> types;
  /// The type that each use of these is to have.
  llvm::MapVector<mlir::OpOperand *, mlir::Type> uses;
  /// The ops that compute with these values, and do not just pass them on.
  llvm::MapVector<mlir::Operation *, Retyping> ops;
  llvm::SetVector<mlir::Operation *> removedCasts;
  unsigned addedCasts = 0;
  /// Those whose signatures change.
  llvm::SetVector<mlir::Operation *> functions;

  /// Every op that the plan changes.
  llvm::SetVector<mlir::Operation *> getTouchedOps() const;
};

/// The plans that are worth making among those that reach the `casts`. They
/// share no value, so any of them can be made without the others.
std::vector<CastPlan> planCastRemoval(ShapeAnalysis &analysis,
                                      llvm::ArrayRef<mlir::Operation *> casts);

/// StableHLO's bounds are for dynamic sizes only, so such a type stays.
bool hasBounds(mlir::Type type);

/// What becomes of a value that an unchecked op uses.
enum class StandIns : uint8_t { Stop, GetCasts };

/// The plans that give `seeds` and their kin tighter types, at the price of any
/// number of casts back.
std::vector<CastPlan> planTightening(ShapeAnalysis &analysis,
                                     llvm::ArrayRef<mlir::Value> seeds,
                                     StandIns standIns = StandIns::Stop);

/// The plans that tighten the signature of the function that `analysis` has
/// opened, and with it the calls in sight.
std::vector<CastPlan> planSignature(ShapeAnalysis &analysis,
                                    mlir::Operation *function);

/// The draft holds a copy of every op that the plans touch, or they were made
/// for the draft's own ops. They are from one call of a function above.
void applyPlans(llvm::ArrayRef<CastPlan> plans, Draft &draft);

/// Gives a function the types of its arguments and of what it returns.
void updateSignature(mlir::Operation *function);

/// A cast of the dialect that suits the place of `beside`.
mlir::Value buildCast(mlir::OpBuilder &builder, mlir::Value source,
                      mlir::Type type, mlir::Value beside);

} // namespace tlsp

#endif
