#ifndef TENSOR_LSP_SERVER_COMPILER_ACCEPTANCE_H
#define TENSOR_LSP_SERVER_COMPILER_ACCEPTANCE_H

#include "server/compiler/Examination.h"
#include "server/model/Document.h"

namespace tlsp {

/// A section without its marker.
inline Range getChunk(const Statement &section) {
  return section.bodies.front()->getRange();
}

/// The statement whose op's name is at this place of a section's chunk; null if
/// there is none.
Statement *findOpAt(const Document &document, const Statement &section,
                    Offset place);

/// Whether the section comes from a compiler's log, and so may lack what it
/// refers to.
bool isDumped(const Document &document, const Statement &section);

/// Fails unless the user's compiler, if there is one that works, accepts each
/// chunk that the edits change. With `mayStayRejected`, which is for a user's
/// own steps in a broken file, only those that it accepts now.
llvm::Error checkWithCompiler(const Document &document,
                              const Settings &settings,
                              llvm::ArrayRef<TextEdit> edits,
                              bool mayStayRejected = false);

} // namespace tlsp

#endif
