#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_PARSERRUN_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_PARSERRUN_H

#include "server/model/parse/StatementParser.h"

namespace tlsp {

/// Has MLIR parse `range` of a statement, with no cache or watch. A prototype
/// gets `key`.
StatementParser::Output parseWithMlir(mlir::MLIRContext &context,
                                      OpNames &opNames,
                                      const StatementParser::Input &input,
                                      Range range, bool asValue, uint64_t key);

} // namespace tlsp

#endif
