// "Set this size...": which inputs a `?` in the text comes from.

#ifndef TENSOR_LSP_SERVER_IDE_SPECIALIZE_SIZECHOICES_H
#define TENSOR_LSP_SERVER_IDE_SPECIALIZE_SIZECHOICES_H

#include "server/lint/Linter.h"

namespace tlsp {

struct SizeChoice {
  std::string title;
  /// As `specialize` takes it, such as `b` or `dim(%x, 0)`.
  std::string name;
  /// The start of the function whose input it is.
  Offset function;
};

/// None unless the cursor touches a `?` that has a formula.
std::vector<SizeChoice> findSizeChoices(Linter &linter, Offset cursor);

} // namespace tlsp

#endif
