// A document whose worker is stopped leaves its symbols with the front, so that
// `workspace/symbol` need not start it again.

#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_WORKSPACESYMBOLS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_WORKSPACESYMBOLS_H

#include "server/lsp/protocol/Request.h"

namespace tlsp {

inline constexpr llvm::StringLiteral workspaceSymbolMethod = "workspace/symbol";

struct ListedSymbol {
  std::string name;
  /// Its `SymbolInformation`.
  std::string json;
};

void listFields(auto &archive, ListedSymbol &x) { archive(x.name, x.json); }

std::vector<ListedSymbol> listSymbols(const Request &request);
/// The answer that the worker would give to these params.
Reply searchSymbols(llvm::ArrayRef<ListedSymbol> symbols,
                    const llvm::json::Object &params);

} // namespace tlsp

#endif
