// Which op leads from one type to another in a repair, and what it claims.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_CASTCHOICE_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_CASTCHOICE_H

#include "mlir/IR/Types.h"

namespace tlsp {

/// The op that only changes what is known of a value, in the dialect that suits
/// the op called `neighbour`; empty if there is none.
llvm::StringRef findShapeCast(mlir::Type from, mlir::Type to,
                              llvm::StringRef neighbour);
/// The same, or the op that converts its elements.
llvm::StringRef findCast(mlir::Type from, mlir::Type to,
                         llvm::StringRef neighbour);

std::string writeCast(llvm::StringRef name, llvm::StringRef cast,
                      llvm::StringRef value, llvm::StringRef from,
                      llvm::StringRef to);

/// Whether a cast would claim an offset or a stride. If that is wrong, the
/// program reads other elements, and nothing tells of it.
bool assertsLayout(mlir::Type from, mlir::Type to);
/// Whether a cast would only forget sizes.
bool knowsMore(mlir::Type from, mlir::Type to);

} // namespace tlsp

#endif
