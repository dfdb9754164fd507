#ifndef TENSOR_LSP_DIALECT_IR_BYTECODE_H
#define TENSOR_LSP_DIALECT_IR_BYTECODE_H

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Error.h"
#include <string>

namespace tlsp {

bool isBytecode(llvm::StringRef bytes);

/// The text that mlir-opt would print for this bytecode; invalid IR comes out
/// in generic form. Damaged bytes can crash MLIR, so call it in a worker.
llvm::Expected<std::string> printBytecode(llvm::StringRef bytes,
                                          const mlir::DialectRegistry &registry,
                                          bool withLocations);

} // namespace tlsp

#endif
