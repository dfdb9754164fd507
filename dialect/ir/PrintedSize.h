// A few aliases that each double the last print as gigabytes, so the size of an
// attribute or type is judged before it is printed.

#ifndef TENSOR_LSP_DIALECT_IR_PRINTEDSIZE_H
#define TENSOR_LSP_DIALECT_IR_PRINTEDSIZE_H

#include "mlir/IR/Diagnostics.h"

namespace tlsp {

/// What `spell` gives for an attribute or type of more parts than these.
inline constexpr llvm::StringLiteral tooLargeToSpell = "…";
inline constexpr int64_t maxSpeltParts = 200000;

/// Takes the element's parts from `budget`, and stops counting when it is
/// spent.
template <typename Element>
bool hasFewParts(Element element, int64_t &budget) {
  if (--budget >= 0)
    element.walkImmediateSubElements(
        [&](mlir::Attribute part) { hasFewParts(part, budget); },
        [&](mlir::Type part) { hasFewParts(part, budget); });
  return budget >= 0;
}

template <typename Element>
bool isSpellable(Element element) {
  int64_t budget = maxSpeltParts;
  return !element || hasFewParts(element, budget);
}

/// Like `Diagnostic::str`, but without what is too large to spell.
std::string getMessage(const mlir::Diagnostic &diagnostic);

} // namespace tlsp

#endif
