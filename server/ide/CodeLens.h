#ifndef TENSOR_LSP_SERVER_IDE_CODELENS_H
#define TENSOR_LSP_SERVER_IDE_CODELENS_H

#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

class Linter;

/// A line to click for a preview or a run.
struct CodeLens {
  Range range;
  std::string title;
  /// The passes of a RUN line, for the whole file. If it is empty, the lens
  /// previews the canonicalization of the function at `range`.
  std::string pipeline;
  /// Instead of that, it runs the function.
  bool runs = false;
};

std::vector<CodeLens> getCodeLenses(const Linter &linter,
                                    FindReport findReport);

} // namespace tlsp

#endif
