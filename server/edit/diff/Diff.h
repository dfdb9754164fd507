#ifndef TENSOR_LSP_SERVER_EDIT_DIFF_DIFF_H
#define TENSOR_LSP_SERVER_EDIT_DIFF_DIFF_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace tlsp {

struct Hunk {
  struct Line {
    /// ' ', '-' or '+'.
    char mark;
    /// With its line break, if it has one.
    std::string text;
  };
  /// How many lines come before the hunk, in the old text and in the new.
  unsigned oldStart = 0, newStart = 0;
  std::vector<Line> lines;
};

/// Near-linear, so not always the shortest. As for `patch`, lines end at "\n".
std::vector<Hunk> diffTexts(llvm::StringRef before, llvm::StringRef after,
                            unsigned context = 3);

/// What `edits` do to `text`, in time that follows the edits and not the text.
/// `countLinesBefore` gives the 0-based line of an offset.
std::vector<Hunk>
diffEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits,
          llvm::function_ref<unsigned(Offset)> countLinesBefore,
          unsigned context = 3);

/// For reading, and no longer for `patch`: cuts each line to about `maxSize`
/// bytes, and keeps its start and the parts that change.
void abridge(Hunk &hunk, size_t maxSize, llvm::StringRef ellipsis = "…");

/// The hunks of a unified diff, each under its `@@` line.
std::string formatHunks(llvm::ArrayRef<Hunk> hunks);

} // namespace tlsp

#endif
