// What we change in a chunk for the compiler. No offset moves.

#ifndef TENSOR_LSP_SERVER_COMPILER_CHUNKTEXT_H
#define TENSOR_LSP_SERVER_COMPILER_CHUNKTEXT_H

#include "server/syntax/Range.h"
#include <vector>

namespace tlsp {

/// The `loc(...)` behind ops and arguments, but not those that are attributes.
std::vector<Range> findTrailingLocations(llvm::StringRef text);
/// With spaces for those, so that the compiler speaks of places in this text.
std::string blankLocations(llvm::StringRef text);
/// Gives the arguments of an op's or a label's `merged` text the locations that
/// their namesakes have in `written`.
std::string keepArgumentLocations(llvm::StringRef written,
                                  llvm::StringRef merged);

/// With spaces for a byte order mark, and for the dashes of comments that the
/// compiler could take for a split marker or an expectation. MLIR 22 reads
/// those even without `--verify-diagnostics`.
std::string blankMarks(llvm::StringRef text);

bool hasCode(llvm::StringRef text);

/// By the habits that dialects share: `fir.convert`,
/// `torch.tensor_static_info_cast`.
bool isCastName(llvm::StringRef opName);
/// Whether an op in the text has such a name.
bool mentionsCast(llvm::StringRef text);

} // namespace tlsp

#endif
