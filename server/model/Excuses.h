#ifndef TENSOR_LSP_SERVER_MODEL_EXCUSES_H
#define TENSOR_LSP_SERVER_MODEL_EXCUSES_H

#include "server/model/State.h"

namespace tlsp {

/// Whether a verifier's complaint about a statement may be due only to another
/// statement's error, or to a dialect that we lack. The op then counts as
/// unverified, but gets no error.
bool isExcused(Statement &statement, llvm::StringRef message);

/// The transform dialect's verifiers ask each op inside for interfaces that a
/// stand-in lacks, without checking that it has them.
bool isScriptWithStandIn(Statement &statement);

/// Whether a failed check of the statement's symbol uses is no fault of it.
bool isSymbolUseExcused(Document::State &state, Statement &statement);

} // namespace tlsp

#endif
