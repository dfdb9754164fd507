// Only names get a token: a grammar sees keywords, literals and comments
// itself.

#ifndef TENSOR_LSP_SERVER_IDE_SEMANTICTOKENS_H
#define TENSOR_LSP_SERVER_IDE_SEMANTICTOKENS_H

#include "server/model/Document.h"

namespace tlsp {

struct SemanticToken {
  enum class Kind : uint8_t {
    Op,
    Value,
    Argument,
    Block,
    Symbol,
    Type,
    Attribute,
  };

  Range range;
  Kind kind;
  bool isDefinition = false, isConstant = false;
};

/// Sorted, apart, and each on one line.
std::vector<SemanticToken> getSemanticTokens(const Document &document,
                                             Range range);

} // namespace tlsp

#endif
