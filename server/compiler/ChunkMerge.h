// Carries the difference between two printings of a chunk over to the author's
// text of it, statement by statement. It knows no op, so its result may be
// nonsense until the compiler has read it.

#ifndef TENSOR_LSP_SERVER_COMPILER_CHUNKMERGE_H
#define TENSOR_LSP_SERVER_COMPILER_CHUNKMERGE_H

#include "server/compiler/PrintedChunk.h"

namespace tlsp {

/// How much of the author's spelling to keep. Each is surer than the one before
/// to give the right IR. All keep names and comments.
enum class Fidelity : uint8_t {
  /// A changed op changes only in the tokens that differ.
  Tokens,
  /// A changed op is as the compiler prints it.
  Statements,
  /// So is every op.
  Printed,
};

struct MergeRequest {
  const Document &author;
  Statement &section;
  const PrintedChunk &before, &after;
  /// The author's statements that may change; all if it is null.
  llvm::function_ref<bool(Statement &)> isChosen;
  Fidelity fidelity;
};

/// The new text of the section's chunk.
std::string mergeChunk(const MergeRequest &request);

} // namespace tlsp

#endif
