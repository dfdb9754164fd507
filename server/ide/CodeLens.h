#ifndef TENSOR_LSP_SERVER_IDE_CODELENS_H
#define TENSOR_LSP_SERVER_IDE_CODELENS_H

#include "server/ide/hover/UnitFacts.h"
#include "server/ide/lit/LitTest.h"

namespace tlsp {

class Linter;

/// A line to click for a preview or a run.
struct CodeLens {
  enum class Kind : uint8_t {
    /// Previews `pipeline` on the file, or if that is empty the
    /// canonicalization of the function at `range`.
    Preview,
    Run,
    /// On the header of a dump. It has no title, which takes a comparison.
    Section,
    /// It only tells whether a RUN line passes.
    Verdict,
  };

  Range range;
  std::string title;
  std::string pipeline;
  Kind kind = Kind::Preview;
};

std::vector<CodeLens> getCodeLenses(const Linter &linter, FindReport findReport,
                                    llvm::ArrayRef<RunVerdict> verdicts = {});

} // namespace tlsp

#endif
