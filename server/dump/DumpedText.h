// What a pass manager's printer writes: headers, and one op to a line.

#ifndef TENSOR_LSP_SERVER_DUMP_DUMPEDTEXT_H
#define TENSOR_LSP_SERVER_DUMP_DUMPEDTEXT_H

#include "server/syntax/Lexer.h"

namespace tlsp {

struct PassHeader {
  /// From what `getDumpTitle` gives, in the form of any version of MLIR.
  explicit PassHeader(llvm::StringRef title);

  /// The pass's flag, or its class if the title has none.
  llvm::StringRef pass;
  bool isBefore = false, hasFailed = false;
};

struct OpHead {
  /// Without quotes, or a dialect that the printer may leave out. It is empty
  /// if the line starts no op.
  llvm::StringRef name;
  /// The symbol right behind the name, without `@` and quotes.
  llvm::StringRef symbol;
  /// Where the results end: at the name.
  Offset nameOffset = 0;
};

OpHead readOpHead(llvm::StringRef line);

/// The line that starts at `at`, without its break. Moves `at` to the next.
Range takeLine(llvm::StringRef text, Offset &at);

inline unsigned countIndent(llvm::StringRef line) {
  return line.size() - line.ltrim(" \t").size();
}

} // namespace tlsp

#endif
