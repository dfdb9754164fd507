#ifndef TENSOR_LSP_SERVER_FIX_EDITCHAIN_H
#define TENSOR_LSP_SERVER_FIX_EDITCHAIN_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace tlsp {

/// Rounds of edits, each of the text that the last one left, as edits of the
/// first text.
class EditChain {
public:
  /// `text` is what the rounds so far left. `round` is sorted and apart.
  void append(llvm::StringRef text, llvm::ArrayRef<TextEdit> round);

  /// Where an offset of the latest text lies in the first.
  Offset mapBack(Offset offset) const;

  const std::vector<TextEdit> &getEdits() const { return edits; }

private:
  std::vector<TextEdit> edits;
  /// Where the text of each of `edits` now stands.
  std::vector<Range> placed;
};

} // namespace tlsp

#endif
