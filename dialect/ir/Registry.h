#ifndef TENSOR_LSP_DIALECT_IR_REGISTRY_H
#define TENSOR_LSP_DIALECT_IR_REGISTRY_H

#include "mlir/IR/MLIRContext.h"
#include <memory>

namespace tlsp {

/// Adds every upstream dialect and extension.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

/// A context as all our code expects it: no threads (it gets forked), unknown
/// dialects allowed, stand-ins loaded, and our StableHLO unless `registry` has
/// one.
std::unique_ptr<mlir::MLIRContext>
createContext(const mlir::DialectRegistry &registry);

/// The same without our StableHLO, for one to which plugins may yet add theirs.
std::unique_ptr<mlir::MLIRContext>
createBareContext(const mlir::DialectRegistry &registry);

} // namespace tlsp

#endif
