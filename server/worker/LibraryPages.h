#ifndef TENSOR_LSP_SERVER_WORKER_LIBRARYPAGES_H
#define TENSOR_LSP_SERVER_WORKER_LIBRARYPAGES_H

namespace tlsp {

/// Starting LLVM touches some 60 MB of its code and symbol tables that a
/// supervisor never needs again. This unmaps the read-only pages of LLVM
/// and MLIR; those that are needed come back from the page cache.
void releaseLibraryPages();

} // namespace tlsp

#endif
