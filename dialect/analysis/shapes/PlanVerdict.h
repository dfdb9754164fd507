// Tells whether a tightening keeps the program's values.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_PLANVERDICT_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_PLANVERDICT_H

#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/evaluate/ValueChecker.h"

namespace tlsp {

class Symbols;

/// `unit` is the function, or the module with values, that the plan was made
/// for, and `opened` a public function that was taken to be private. The time
/// follows the size of the plan, and not that of the unit.
eval::Judgement judgePlan(const CastPlan &plan, mlir::Operation *unit,
                          Symbols &symbols, eval::ValueChecker &checker,
                          mlir::Operation *opened = nullptr);

/// A draft of `unit`, or of as much around it as the plans change, in which
/// they are made. It holds the `more` ops too.
Draft draftWithPlans(mlir::Operation *unit, llvm::ArrayRef<CastPlan> plans,
                     llvm::ArrayRef<mlir::Operation *> more = {});

} // namespace tlsp

#endif
