#ifndef TENSOR_LSP_SERVER_LSP_CODEACTIONS_H
#define TENSOR_LSP_SERVER_LSP_CODEACTIONS_H

#include "server/lsp/Request.h"

namespace tlsp {

/// What an action is to a client that takes only commands.
inline constexpr llvm::StringLiteral applyActionCommand =
    "tensor-lsp.applyAction";

/// `textDocument/codeAction` and `codeAction/resolve`.
void addCodeActions(Features &features, const Client &client);

} // namespace tlsp

#endif
