#ifndef TENSOR_LSP_SERVER_CLI_SECONDCORE_H
#define TENSOR_LSP_SERVER_CLI_SECONDCORE_H

#include "server/lint/Linter.h"

namespace tlsp::cli {

/// What `Linter::checkAll` gives. In a large file, a fork analyses functions
/// from the last one backwards until the two meet. Nobody waits for the fork,
/// so if it dies or hangs, this process just comes to that function itself.
std::vector<Finding> checkOnTwoCores(Linter &linter);

/// What `Linter::canonicalize` gives. In a large file, a fork takes the second
/// half of the functions. Both then read the text with all the edits, and
/// compare it with their own drafts. On any fault, this process does it all.
Rewritten canonicalizeOnTwoCores(Linter &linter);

} // namespace tlsp::cli

#endif
