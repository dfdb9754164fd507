#ifndef TENSOR_LSP_DIALECT_REWRITE_GUARDS_GUARDS_H
#define TENSOR_LSP_DIALECT_REWRITE_GUARDS_GUARDS_H

#include "dialect/rewrite/guards/Guard.h"

namespace tlsp::guards {
#define GUARD(name) extern const Guard name;
#include "dialect/rewrite/guards/Guards.def"
} // namespace tlsp::guards

#endif
