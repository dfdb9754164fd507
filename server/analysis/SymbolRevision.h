#ifndef TENSOR_LSP_SERVER_ANALYSIS_SYMBOLREVISION_H
#define TENSOR_LSP_SERVER_ANALYSIS_SYMBOLREVISION_H

#include "llvm/ADT/ArrayRef.h"

namespace tlsp {

/// In place of a symbol, for what any edit of the text may outdate.
inline constexpr uint64_t wholeText = 0;

class Document;

/// Changes with every edit of a function that defines or mentions one of these
/// symbols, given by `Name::id`. A report that followed only their calls into
/// other units holds for as long as this does.
uint64_t getSymbolRevision(const Document &document,
                           llvm::ArrayRef<uint64_t> symbols);

} // namespace tlsp

#endif
