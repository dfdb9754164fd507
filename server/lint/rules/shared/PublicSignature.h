// Tightening a public function's signature breaks its callers in other files.
// So no finding suggests it, and only a person can choose it.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_SHARED_PUBLICSIGNATURE_H
#define TENSOR_LSP_SERVER_LINT_RULES_SHARED_PUBLICSIGNATURE_H

#include "server/analysis/Finding.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace tlsp {

class Document;
class Draft;
class FixContext;
struct Statement;

/// The action for a cursor on `statement`: a public function, a call of one, or
/// a cast or return at its edge. It comes as the fix of a finding that is not
/// to be shown, for `Linter::computeFix`.
std::optional<Finding> findSignatureAction(Document &document,
                                           Statement &statement);

llvm::Expected<Draft> tightenSignature(FixContext &context, const Fix &fix);

} // namespace tlsp

#endif
