// Our checks on the rewrites of the user's compiler. We see none of its steps,
// so they compare whole functions.

#ifndef TENSOR_LSP_SERVER_FIX_COMPILERLOSSES_H
#define TENSOR_LSP_SERVER_FIX_COMPILERLOSSES_H

#include "server/compiler/GenericIr.h"
#include "server/compiler/PrintedChunk.h"
#include "server/lint/Linter.h"

namespace tlsp {

struct CompilerLosses {
  /// The functions that would lose an attribute or change their values, each
  /// with the reason.
  std::vector<std::pair<Range, Note>> spared;
  /// How many others change, but cannot be run.
  unsigned unchecked = 0;
};

CompilerLosses findCompilerLosses(Linter &linter, Statement &section,
                                  const GenericIr &written,
                                  const GenericIr &canonical,
                                  const PrintedChunk &printed);

} // namespace tlsp

#endif
