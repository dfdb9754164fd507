// The fold results of values, read from reports that are already in.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_UNITFACTS_H
#define TENSOR_LSP_SERVER_IDE_HOVER_UNITFACTS_H

#include "server/analysis/UnitReport.h"
#include "server/model/Document.h"

namespace tlsp {

/// Gives a unit's report with facts; null if it is not in.
using FindReport = llvm::function_ref<const UnitReport *(const Statement &)>;

/// The report of the unit around an offset, which may be missing.
struct UnitFacts {
  UnitFacts(const Document &document, FindReport findReport, Offset offset);
  UnitFacts(Statement &unit, const UnitReport &report)
      : unit(&unit), report(&report) {}

  /// `number` is the 1 of `%pair#1`.
  const ValueFact *find(NameRef definition, uint32_t number = 0) const;
  const ValueFact *find(mlir::Value value) const;

  Statement *unit = nullptr;
  const UnitReport *report = nullptr;
};

/// The type that the user's compiler gives a value of a stand-in; empty if it
/// has given none.
llvm::StringRef findToldType(mlir::Value value);

/// A tensor.cast or memref.cast.
bool isCast(mlir::Operation *op);
bool definesConstant(const Statement &statement);
/// The values that a defining name stands for: two for `%pair:2`.
llvm::SmallVector<mlir::Value> getValues(NameRef definition);

} // namespace tlsp

#endif
