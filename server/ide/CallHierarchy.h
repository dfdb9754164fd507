// Any mention of a function's name counts as a call, since an unknown op's
// meaning is not known.

#ifndef TENSOR_LSP_SERVER_IDE_CALLHIERARCHY_H
#define TENSOR_LSP_SERVER_IDE_CALLHIERARCHY_H

#include "server/ide/Outline.h"

namespace tlsp {

struct Calls {
  /// The caller or the callee.
  Symbol function;
  /// In the caller.
  std::vector<Range> sites;
};

/// The function whose name, or a use of whose name, is at `offset`; otherwise
/// the one around `offset`.
std::optional<Symbol> findCallable(const Document &document, Offset offset);

/// `offset` is on the name that defines the function.
std::vector<Calls> findIncomingCalls(const Document &document, Offset offset);
std::vector<Calls> findOutgoingCalls(const Document &document, Offset offset);

} // namespace tlsp

#endif
