#ifndef TENSOR_LSP_SERVER_IDE_RENAMESCOPE_H
#define TENSOR_LSP_SERVER_IDE_RENAMESCOPE_H

#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// What a rename must change together. Where an unknown op may or may not mean
/// the same thing by a name, both change, which is right either way.
struct RenameScope {
  llvm::SmallVector<NameRef> definitions;
  /// With the definitions, in the order of the text.
  std::vector<NameRef> mentions;
  /// Then the file is one program, whatever its markers say.
  bool spansChunks = false;
};

/// Fails if something may refer to the definition that cannot safely change.
llvm::Expected<RenameScope> findRenameScope(const Document &document,
                                            NameRef definition);

} // namespace tlsp

#endif
