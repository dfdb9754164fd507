#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_SPECIALIZEHANDLERS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_SPECIALIZEHANDLERS_H

#include "server/lsp/handlers/Handlers.h"

namespace tlsp {

/// Our editors carry it out themselves, with `tensor-lsp/specialize`.
inline constexpr llvm::StringLiteral setSizeCommand = "tensor-lsp.setSize";

/// The answer to any other that hands it back.
llvm::Error declineToPrompt(const llvm::json::Object &argument);

void addSpecialize(Features &features);

} // namespace tlsp

#endif
