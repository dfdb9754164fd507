#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_CODEACTIONHANDLERS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_CODEACTIONHANDLERS_H

#include "server/lsp/protocol/Request.h"

namespace tlsp {

/// What an action is to a client that takes only commands.
inline constexpr llvm::StringLiteral applyActionCommand =
    "tensor-lsp.applyAction";

/// `textDocument/codeAction` and `codeAction/resolve`.
void addCodeActions(Features &features, const Client &client);

} // namespace tlsp

#endif
