#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_GUARDS_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_GUARDS_H

#include "dialect/canonicalize/guards/Guard.h"

namespace tlsp::guards {
#define GUARD(name) extern const Guard name;
#include "dialect/canonicalize/guards/Guards.def"
} // namespace tlsp::guards

#endif
