#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_CODEACTIONHANDLERS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_CODEACTIONHANDLERS_H

#include "server/lsp/protocol/Request.h"

namespace tlsp {

/// What an action is to a client that takes only commands.
inline constexpr llvm::StringLiteral applyActionCommand =
    "tensor-lsp.applyAction";

/// `textDocument/codeAction` and `codeAction/resolve`.
/// Whether the editor asks for code actions of its own accord.
bool isAutomatic(const llvm::json::Object &params);

void addCodeActions(Features &features, const Client &client);

} // namespace tlsp

#endif
