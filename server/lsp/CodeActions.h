#ifndef TENSOR_LSP_SERVER_LSP_CODEACTIONS_H
#define TENSOR_LSP_SERVER_LSP_CODEACTIONS_H

#include "server/lsp/Request.h"

namespace tlsp {

/// `textDocument/codeAction` and `codeAction/resolve`.
void addCodeActions(Features &features, const Client &client);

} // namespace tlsp

#endif
