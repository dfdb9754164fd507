// Turns a function, as mlir-opt prints it, into FileCheck directives.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_CHECKLINES_H
#define TENSOR_LSP_SERVER_IDE_LIT_CHECKLINES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace tlsp {

struct PrintedLine {
  llvm::StringRef text;
  /// The author's names for the values that the line defines, where known.
  std::vector<std::string> names;
};

/// A pattern that matches just this text.
std::string escapePattern(llvm::StringRef text);

/// Each is a whole comment, without indentation or line break.
std::vector<std::string> makeCheckLines(llvm::ArrayRef<PrintedLine> lines,
                                        llvm::StringRef prefix);

} // namespace tlsp

#endif
