#ifndef TENSOR_LSP_SERVER_CLI_COMPILERBATCH_H
#define TENSOR_LSP_SERVER_CLI_COMPILERBATCH_H

#include "server/cli/Inputs.h"

namespace tlsp::cli {

/// Asks each compiler about the chunks of many files in few runs, for the
/// workers to find the answers ready. One that does not work is named on stderr
/// and taken out of the inputs' settings.
void askCompilersAhead(Inputs &inputs, const Options &options);

} // namespace tlsp::cli

#endif
