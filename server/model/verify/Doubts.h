// When a failed verification proves nothing, by what the verifier may look at.

#ifndef TENSOR_LSP_SERVER_MODEL_VERIFY_DOUBTS_H
#define TENSOR_LSP_SERVER_MODEL_VERIFY_DOUBTS_H

#include "server/model/DocumentState.h"
#include "server/model/verify/VerifierTwins.h"

namespace tlsp {

struct FoundDoubt {
  Doubt doubt = Doubt::None;
  /// Whether an edit may end it that does not bring the statement to be checked
  /// again anyway.
  bool isFleeting = false;

  explicit operator bool() const { return doubt != Doubt::None; }
};

/// Whether a verifier's complaint about the statement may be due to another
/// statement that is unknown, has an error or is left out.
FoundDoubt doubtSurroundings(Document::State &state, Statement &statement,
                             bool isAboutSymbols, Retry retry);

/// Whether a body ends with a stand-in, which may be its real terminator.
bool mayHideTerminator(Statement &statement);

/// The transform dialect's verifiers ask each op inside for interfaces that a
/// stand-in lacks, without checking that it has them.
bool isScriptWithStandIn(Statement &statement);

} // namespace tlsp

#endif
