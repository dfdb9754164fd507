#ifndef TENSOR_LSP_SERVER_EDIT_TEXTEDITS_H
#define TENSOR_LSP_SERVER_EDIT_TEXTEDITS_H

#include "server/text/Range.h"
#include "llvm/ADT/ArrayRef.h"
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

} // namespace tlsp

#endif
