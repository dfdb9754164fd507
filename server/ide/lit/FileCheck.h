// Writes a function's FileCheck lines from what a RUN line's passes make of it.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_FILECHECK_H
#define TENSOR_LSP_SERVER_IDE_LIT_FILECHECK_H

#include "server/ide/lit/RunLine.h"
#include "llvm/Support/Error.h"

namespace tlsp {

struct Statement;

/// Whether the line feeds FileCheck, and has no flag whose effect is unknown.
bool canWriteChecks(const RunLine &line);

/// The function's lines with that prefix, of which there may be none.
std::vector<Range> findCheckLines(const Linter &linter, Statement &function,
                                  llvm::StringRef prefix);

/// Puts new lines above the function, in place of the ones that it has.
llvm::Expected<std::vector<TextEdit>>
writeChecks(Linter &linter, Statement &function, const RunLine &line);

} // namespace tlsp

#endif
