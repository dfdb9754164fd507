#ifndef TENSOR_LSP_SERVER_IDE_COMPLETION_SIGNATURE_H
#define TENSOR_LSP_SERVER_IDE_COMPLETION_SIGNATURE_H

#include "server/model/Document.h"

namespace tlsp {

struct Signature {
  /// Such as `@f(%x: f32, %n: index) -> f32`.
  std::string label;
  /// Parts of the label.
  std::vector<Range> parameters;
  unsigned activeParameter = 0;
};

/// Read from the text, so it serves the functions of unknown dialects too.
Signature getSignature(const Document &document, Statement &function);

/// The callee's, if `offset` is among the arguments of a call.
std::optional<Signature> findCallSignature(const Document &document,
                                           Offset offset);

/// The function that a statement names; null if there is none.
Statement *findCallee(const Document &document, Statement &call);

} // namespace tlsp

#endif
