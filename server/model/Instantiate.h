// Makes a statement's IR. Operands and successors are left for the linker.

#ifndef TENSOR_LSP_SERVER_MODEL_INSTANTIATE_H
#define TENSOR_LSP_SERVER_MODEL_INSTANTIATE_H

#include "mlir/IR/Block.h"
#include "mlir/IR/ValueRange.h"
#include "server/model/Statement.h"

namespace tlsp {

class Variation;

/// Sets `statement.op` to a copy of its prototype, or else to a stand-in, and
/// gives each body its region.
void instantiateOp(Statement &statement, Variation *variation,
                   llvm::StringRef text, mlir::Block &block,
                   mlir::Block::iterator before);

/// Gives `statement.block` the label's arguments.
void instantiateLabel(Statement &statement, mlir::MLIRContext &context);

/// A stand-in with an empty region for each body of the statement.
mlir::Operation *createStandIn(Statement &statement, llvm::StringRef text,
                               mlir::Location location, mlir::TypeRange results,
                               mlir::ValueRange operands, bool isTerminator,
                               mlir::BlockRange successors);

/// Points the statement's result names at the results of its op.
void nameResults(Statement &statement);

/// Adds or removes the terminator that the body's text may leave out.
void updateImplicitTerminator(Body &body);

/// Null if the body's text ends with a terminator of its own.
mlir::Operation *getImplicitTerminator(Body &body);

} // namespace tlsp

#endif
