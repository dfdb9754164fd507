// What the linter's methods of the same names give. With more than one core,
// the functions of a large file are shared among as many forks.

#ifndef TENSOR_LSP_SERVER_CLI_MANYCORES_H
#define TENSOR_LSP_SERVER_CLI_MANYCORES_H

#include "server/fix/Fixes.h"

namespace tlsp::cli {

std::vector<Finding> checkAllOnAllCores(Linter &linter);
Rewritten canonicalizeOnAllCores(Linter &linter);

} // namespace tlsp::cli

#endif
