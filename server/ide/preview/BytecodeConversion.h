// Between text and MLIR's bytecode.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_BYTECODECONVERSION_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_BYTECODECONVERSION_H

#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// The text of a bytecode file, with its locations.
llvm::Expected<std::string> convertFromBytecode(Workspace &workspace,
                                                llvm::StringRef path);

/// `name` is the file that the locations of ops without a `loc(...)` name.
llvm::Expected<std::string> convertToBytecode(const Document &document,
                                              llvm::StringRef name);

} // namespace tlsp

#endif
