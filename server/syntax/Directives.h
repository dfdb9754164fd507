#ifndef TENSOR_LSP_SERVER_SYNTAX_DIRECTIVES_H
#define TENSOR_LSP_SERVER_SYNTAX_DIRECTIVES_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <vector>

namespace tlsp {

/// An index of the comments that speak to a tool, kept in step edit by edit so
/// that no keystroke has to search the text for them.
class Directives {
public:
  enum Kind { Run, Define, Expectation, Suppression };

  explicit Directives(llvm::StringRef text);
  void update(llvm::StringRef newText, Change change);

  /// In the order of the text: each from behind its keyword (`RUN:`, `DEFINE:`,
  /// `expected-` or `tensor-lsp:`) to the end of its line.
  llvm::ArrayRef<Range> get(Kind kind) const { return found[kind]; }

private:
  using Lists = std::array<std::vector<Range>, 4>;
  static Lists scan(llvm::StringRef text, Range lines);

  Lists found;
};

} // namespace tlsp

#endif
