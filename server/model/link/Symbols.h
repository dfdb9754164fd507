#ifndef TENSOR_LSP_SERVER_MODEL_LINK_SYMBOLS_H
#define TENSOR_LSP_SERVER_MODEL_LINK_SYMBOLS_H

#include "server/model/DocumentState.h"

namespace tlsp {

/// Gives the name of the symbol that an op statement defines its role.
void markSymbolDefinition(Document::State &state, Statement &statement);

/// The id of the symbol that the statement defines, also in generic form.
std::optional<uint64_t> getDefinedSymbol(const Statement &statement);

/// Follows `@outer::@inner` up to and including `use`.
NameRef findSymbol(Document::State &state, NameRef use);

/// The statements, in any section, that have a symbol with this id in their
/// text.
llvm::ArrayRef<Statement *> findSymbolMentions(Document::State &state,
                                               uint64_t id);

/// To be called as a statement comes or goes.
void dropSymbolMentions(Document::State &state, const Statement &statement);
void dropSymbolCaches(Document::State &state);

} // namespace tlsp

#endif
