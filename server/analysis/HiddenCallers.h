// The ways to a function that the index of symbols does not show.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_HIDDENCALLERS_H
#define TENSOR_LSP_SERVER_ANALYSIS_HIDDENCALLERS_H

#include "server/syntax/Range.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

class Document;

/// Whether a statement with an error may be a call of any function.
bool hasStrayCall(const Document &document);

/// The ids of the symbols that the strings in `range` may name.
llvm::DenseSet<uint64_t> findSymbolsInStrings(llvm::StringRef text,
                                              Range range);

class HiddenCallers {
public:
  explicit HiddenCallers(const Document &document);

  /// Whether a string or a stray call may mean the function with this id.
  bool mayCall(uint64_t symbol) const {
    return isAny || inStrings.contains(symbol);
  }

private:
  bool isAny;
  llvm::DenseSet<uint64_t> inStrings;
};

} // namespace tlsp

#endif
