// Formatting changes only white space within lines. It never joins or splits
// lines, so `expected-error @+1` keeps its target.

#ifndef TENSOR_LSP_SERVER_IDE_FORMAT_H
#define TENSOR_LSP_SERVER_IDE_FORMAT_H

#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

struct FormatStyle {
  unsigned indentWidth = 2;
  bool useTabs = false;
};

/// Formats the lines that `range` touches. The edits are sorted and apart.
llvm::Expected<std::vector<TextEdit>>
format(const Document &document, Range range, FormatStyle style = {});

} // namespace tlsp

#endif
