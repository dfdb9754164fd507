// Updates the FileCheck lines that fail, and no others. FileCheck itself
// chooses among the ways to update one: the best is that with which most others
// match.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_CHECKREPAIR_H
#define TENSOR_LSP_SERVER_IDE_LIT_CHECKREPAIR_H

#include "server/ide/lit/CheckMatch.h"
#include <set>

namespace tlsp {

/// A text's lines, each with its "\r" if it has one. One that is taken out
/// stays as an empty line, so that none moves.
struct CheckFile {
  explicit CheckFile(llvm::StringRef text);
  std::string join() const;

  std::vector<std::string> lines;
};

/// The line of output that a failure is most likely about; empty if none is.
llvm::StringRef findNearestOutput(const CheckFile &file,
                                  const CheckMatch &match,
                                  const CheckMatch::Failure &failure);

/// False if it finds no way to make them pass that spares the lines that have
/// `passed`.
bool repairChecks(const llvm::FileCheckRequest &request, CheckFile &file,
                  llvm::StringRef output, const std::set<unsigned> &passed);

} // namespace tlsp

#endif
