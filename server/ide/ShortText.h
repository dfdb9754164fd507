// Short text for people to read, whatever the size of what it stands for.

#ifndef TENSOR_LSP_SERVER_IDE_SHORTTEXT_H
#define TENSOR_LSP_SERVER_IDE_SHORTTEXT_H

#include "mlir/IR/Operation.h"
#include <string>

namespace tlsp {

/// Cuts between characters, and ends in "…" if it did.
std::string shorten(llvm::StringRef text, size_t maxSize);
/// MLIR text on one line without its comments, shortened.
std::string squeeze(llvm::StringRef text, size_t maxSize);

/// Weights are elided, and what would be too long to print is "…".
std::string spellBriefly(mlir::Type type);
std::string spellBriefly(mlir::Attribute attribute);

/// False if the attributes and types of `op`, and with `nested` of the ops in
/// it, would surely print as more than `maxBytes`. It prints nothing to find
/// out.
bool mayPrintWithin(mlir::Operation *op, uint64_t maxBytes, bool nested);

/// "1 cast" or "2 casts".
std::string count(size_t number, llvm::StringRef noun);

/// Why a pattern did not apply, as a clause. It is empty if the pattern's words
/// are about its own C++ and not about the IR.
std::string rewordRefusal(llvm::StringRef reason);

} // namespace tlsp

#endif
