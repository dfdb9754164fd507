// An edit of an alias makes the statements that use it stale: each has to be
// parsed and verified again, and there may be thousands.

#ifndef TENSOR_LSP_SERVER_MODEL_ALIASUSERS_H
#define TENSOR_LSP_SERVER_MODEL_ALIASUSERS_H

#include "server/model/Document.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

/// From now on an update renews only the first `bytes` of stale statements. The
/// rest tell no problems until `catchUp`, which must come before any other use.
void limitRenewal(Document &document, size_t bytes);
bool isBehind(const Document &document);
/// Like an update, it may replace any statement.
void catchUp(Document &document);

// For the model itself.
void markAliasUsers(Document::State &state, Statement &section,
                    llvm::DenseSet<uint64_t> aliases);
void renewAliasUsers(Document::State &state, size_t bytes);
/// Whether the statement's problems have to wait for stale ones.
bool awaitsRenewal(const Document::State &state, Statement &statement);

} // namespace tlsp

#endif
