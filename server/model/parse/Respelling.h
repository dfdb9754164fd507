// What MLIR's parser is given in place of attributes and types that it cannot
// read, or that it would tie to the other text that it has read.

#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_RESPELLING_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_RESPELLING_H

#include "server/model/parse/StatementParser.h"

namespace tlsp {

struct Respelling {
  /// Reads the statement's own text in `range`.
  Respelling(const StatementParser::Input &input, Range range,
             OpNames &opNames);

  /// In the order of the text, each within one name or between two.
  std::vector<TextEdit> edits;
  llvm::SmallVector<Identity, 0> identities;
  bool mentionsForeign = false;
  /// The unknown attributes and types that an op's parser may object to. A
  /// tensor's encoding and a memref's layout or memory space are none of them.
  llvm::SmallVector<Range, 0> wildcards;
};

} // namespace tlsp

#endif
