#ifndef TENSOR_LSP_SERVER_MODEL_STATEMENTLOC_H
#define TENSOR_LSP_SERVER_MODEL_STATEMENTLOC_H

#include "server/model/Statement.h"

namespace tlsp {

/// Makes statements' locations known to a context.
void loadStatementLoc(mlir::MLIRContext &context);

/// A location from which `Document::getStatement` finds the statement. It is
/// not interned: it lives in the statement, and dies with it.
mlir::Location locate(Statement &statement, mlir::MLIRContext &context);

} // namespace tlsp

#endif
