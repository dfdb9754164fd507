// The ways to a function that the index of symbols does not show.

#ifndef TENSOR_LSP_SERVER_LINT_HIDDENCALLERS_H
#define TENSOR_LSP_SERVER_LINT_HIDDENCALLERS_H

#include "llvm/ADT/StringSet.h"

namespace tlsp {

class Document;

/// Whether a statement with an error may be a call of any function.
bool hasStrayCall(const Document &document);

class HiddenCallers {
public:
  explicit HiddenCallers(const Document &document);

  /// Whether a string, a symbol spelt with escapes or a stray call may mean the
  /// function of this name.
  bool mayCall(llvm::StringRef name) const {
    return isAny || words.contains(name);
  }

private:
  void addWords(llvm::StringRef text);

  bool isAny;
  llvm::StringSet<> words;
};

} // namespace tlsp

#endif
