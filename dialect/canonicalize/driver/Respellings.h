// Changes whose two sides say the same in other words, and so need no run.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_RESPELLINGS_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_RESPELLINGS_H

#include "dialect/evaluate/ValueChecker.h"

namespace tlsp {

/// Whether at most one op is no cast, and that one is the same on both sides
/// but for what its types hide, and for constants that became attributes.
bool onlyRespells(const eval::IrChange &change);

} // namespace tlsp

#endif
