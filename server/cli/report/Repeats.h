#ifndef TENSOR_LSP_SERVER_CLI_REPORT_REPEATS_H
#define TENSOR_LSP_SERVER_CLI_REPORT_REPEATS_H

#include "server/cli/report/Report.h"

namespace tlsp::cli {

/// For the reports that people read: an error that repeats often in a chunk, as
/// one of another version's syntax does, stands once, with a count.
std::vector<Finding> groupRepeats(const FileReport &report);

} // namespace tlsp::cli

#endif
