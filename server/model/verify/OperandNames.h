#ifndef TENSOR_LSP_SERVER_MODEL_VERIFY_OPERANDNAMES_H
#define TENSOR_LSP_SERVER_MODEL_VERIFY_OPERANDNAMES_H

#include "server/model/Statement.h"

namespace tlsp {

/// Puts the names in a parsed op's `text` in place of `operand #1` and
/// `result #0` in a message about it.
std::string nameOperands(llvm::StringRef message, const Statement &statement,
                         llvm::StringRef text);

} // namespace tlsp

#endif
