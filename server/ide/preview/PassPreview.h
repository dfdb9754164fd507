// What canonicalization or a pass pipeline would make of a function or a file.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_PASSPREVIEW_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_PASSPREVIEW_H

#include "server/syntax/Range.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace tlsp {

class Linter;

struct PassPreview {
  /// Such as "cse on @f".
  std::string title;
  /// What `text` is to be compared with, if that is not the document. Passes
  /// keep no layout, so both sides are then as MLIR prints them.
  std::optional<std::string> before;
  std::string text;
  /// Unified, from its first `@@` line on.
  std::string diff;
  std::vector<std::string> notes;
};

/// Of the function at `offset`, or without one of the file. It is an error if
/// there is no function there.
llvm::Expected<PassPreview>
previewCanonicalization(Linter &linter, std::optional<Offset> offset);
llvm::Expected<PassPreview> previewPipeline(Linter &linter,
                                            std::optional<Offset> offset,
                                            llvm::StringRef pipeline);

} // namespace tlsp

#endif
