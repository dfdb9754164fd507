// A compact form of the linter's results, for another process of the same
// program.

#ifndef TENSOR_LSP_SERVER_LINT_SERIALIZE_H
#define TENSOR_LSP_SERVER_LINT_SERIALIZE_H

#include "server/lint/Linter.h"

namespace tlsp {

std::string serialize(const UnitReport &report);
std::string serialize(const Finding &finding);
std::string serialize(const Rewritten &rewritten);

/// Nothing if the bytes are not such a form.
std::optional<UnitReport> deserializeReport(llvm::StringRef bytes);
std::optional<Finding> deserializeFinding(llvm::StringRef bytes);
std::optional<Rewritten> deserializeRewritten(llvm::StringRef bytes);

} // namespace tlsp

#endif
