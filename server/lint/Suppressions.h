#ifndef TENSOR_LSP_SERVER_LINT_SUPPRESSIONS_H
#define TENSOR_LSP_SERVER_LINT_SUPPRESSIONS_H

#include "server/syntax/Range.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace tlsp {

class Document;
struct Rule;

/// What the `// tensor-lsp: ignore[rule]` and `file-ignore[rule]` comments of
/// one version of a text cover.
class Suppressions {
public:
  explicit Suppressions(const Document &document);

  bool covers(const Rule &rule, Offset offset) const;
  bool empty() const { return covered.empty(); }

private:
  /// Sorted and apart.
  llvm::DenseMap<const Rule *, std::vector<Range>> covered;
};

} // namespace tlsp

#endif
