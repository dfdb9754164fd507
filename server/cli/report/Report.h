// The forms of `check`'s report. A worker formats the findings of its file, and
// the main process joins the parts.

#ifndef TENSOR_LSP_SERVER_CLI_REPORT_REPORT_H
#define TENSOR_LSP_SERVER_CLI_REPORT_REPORT_H

#include "server/cli/Job.h"
#include "server/cli/Terminal.h"

namespace tlsp::cli {

struct FileReport {
  OpenText &file;
  llvm::ArrayRef<Finding> findings;
};

std::string formatConcise(const FileReport &report, Painter paint);
std::string formatFull(const FileReport &report, Painter paint);
std::string formatGithub(const FileReport &report);

/// Elements of an array, each behind a comma.
std::string formatJson(const FileReport &report);
std::string formatSarif(const FileReport &report);
void printJson(llvm::ArrayRef<Outcome> outcomes, llvm::raw_ostream &out);
void printSarif(const Inputs &inputs, llvm::ArrayRef<Outcome> outcomes,
                llvm::StringRef version, llvm::raw_ostream &out);

void printStatistics(llvm::ArrayRef<Outcome> outcomes, Format format,
                     llvm::raw_ostream &out);
void printSummary(const Inputs &inputs, llvm::ArrayRef<Outcome> outcomes,
                  const Options &options, Painter paint,
                  llvm::raw_ostream &out);

} // namespace tlsp::cli

#endif
