// The second wave: one traced canonicalization of a unit, and then the rules.

#ifndef TENSOR_LSP_SERVER_LINT_UNITANALYSIS_H
#define TENSOR_LSP_SERVER_LINT_UNITANALYSIS_H

#include "server/lint/Linter.h"
#include "server/lint/UnitContext.h"

namespace tlsp {

/// The report has the text's offsets. `inspect` sees it and the context, unless
/// the unit is given up on.
UnitReport analyzeUnit(
    Linter &linter, Statement &unit, bool withFacts,
    llvm::function_ref<void(UnitContext &, const UnitReport &)> inspect = {});

/// A limit or a crash of ours is no fault of the stock pass.
Finding describeFailure(Note note, bool isOurs);

} // namespace tlsp

#endif
