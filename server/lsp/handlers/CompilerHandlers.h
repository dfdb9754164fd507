// Setting up the user's compiler, and telling which one is in use.

#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_COMPILERHANDLERS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_COMPILERHANDLERS_H

#include "server/lsp/protocol/Request.h"

namespace tlsp {

/// Its argument has a `textDocument` and a `compiler`. The front runs it, as it
/// decides on trust.
inline constexpr llvm::StringLiteral useCompilerCommand =
    "tensor-lsp.useCompiler";

/// Writes the code action that runs it, if a hint on an unknown dialect in
/// `range` has a compiler to offer.
void writeCompilerOffer(llvm::json::OStream &out, const Request &request,
                        Range range);

void addCompilerRequests(Features &features);

} // namespace tlsp

#endif
