#ifndef TENSOR_LSP_SERVER_EDIT_TEXTEDITS_H
#define TENSOR_LSP_SERVER_EDIT_TEXTEDITS_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <vector>

namespace tlsp {

/// `edits` are sorted and apart.
std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits);
/// What becomes of `range`, which holds all the edits.
std::string applyEdits(llvm::StringRef text, Range range,
                       llvm::ArrayRef<TextEdit> edits);

/// Sorts edits, joins those that meet, and drops those that change nothing.
/// Insertions at one place keep their order. False if two overlap.
bool normalizeEdits(llvm::StringRef text, std::vector<TextEdit> &edits);

/// Both lists are sorted, and so is the result.
std::vector<TextEdit> mergeEdits(llvm::ArrayRef<TextEdit> first,
                                 llvm::ArrayRef<TextEdit> second);

/// Those of the sorted `edits` that lie in `range`.
llvm::ArrayRef<TextEdit> getEditsIn(llvm::ArrayRef<TextEdit> edits,
                                    Range range);

/// Carries offsets between the old text and its edited part from `begin` on.
class OffsetMap {
public:
  OffsetMap(llvm::ArrayRef<TextEdit> edits, Offset begin);

  /// An offset inside an edit goes to that edit's start.
  Offset toNew(Offset offset) const;
  /// Nothing for an offset in the text of an edit.
  std::optional<Offset> toOld(Offset offset) const;

private:
  llvm::ArrayRef<TextEdit> edits;
  /// Before each edit, and after the last.
  std::vector<int64_t> shifts;
};

} // namespace tlsp

#endif
