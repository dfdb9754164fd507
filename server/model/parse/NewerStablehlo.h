// Tells StableHLO of a newer version than the built-in one from a mistake.

#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_NEWERSTABLEHLO_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_NEWERSTABLEHLO_H

#include "server/model/Statement.h"
#include "server/model/parse/OpNames.h"

namespace tlsp {

/// For a statement that does not parse: whether its brackets match, and it has
/// a keyword or a custom form that the built-in StableHLO lacks.
bool hasNewerSyntax(const Statement &statement, llvm::StringRef text,
                    OpNames &opNames);

/// Whether it is an op in generic form with a property that the built-in
/// StableHLO lacks. MLIR would drop that without a word.
bool hasNewerProperty(const Statement &statement, llvm::StringRef text,
                      OpNames &opNames);

} // namespace tlsp

#endif
