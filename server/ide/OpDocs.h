// What MLIR's .td files say about its ops, gathered at build time.

#ifndef TENSOR_LSP_SERVER_IDE_OPDOCS_H
#define TENSOR_LSP_SERVER_IDE_OPDOCS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace tlsp {

struct OpDoc {
  static constexpr char fieldEnd = '\1', recordEnd = '\2';

  llvm::StringRef name, summary;
  /// A line for each, such as "indices: variadic of index".
  llvm::StringRef operands;
  llvm::StringRef description;

  std::string toMarkdown() const;
};

/// Null for an op that MLIR does not ship.
const OpDoc *findOpDoc(llvm::StringRef name);

} // namespace tlsp

#endif
