// What MLIR's .td files say about its ops, gathered at build time.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_OPDOCS_H
#define TENSOR_LSP_SERVER_IDE_HOVER_OPDOCS_H

#include "server/ide/hover/Markup.h"

namespace tlsp {

struct OpDoc {
  static constexpr char fieldEnd = '\1', recordEnd = '\2';

  llvm::StringRef name, summary;
  /// A line for each, such as "indices: variadic of index".
  llvm::StringRef operands;
  /// The first paragraph, as Markdown, and the start of the first example.
  llvm::StringRef description, example;

  std::string render(Markup markup) const;
};

/// Null for an op that MLIR does not ship.
const OpDoc *findOpDoc(llvm::StringRef name);

} // namespace tlsp

#endif
