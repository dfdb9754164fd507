#ifndef TENSOR_LSP_SERVER_IDE_LIT_STREAMCAPTURE_H
#define TENSOR_LSP_SERVER_IDE_LIT_STREAMCAPTURE_H

#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace tlsp {

/// Takes what is written to stdout or stderr. Passes and FileCheck print to the
/// process's own streams.
class StreamCapture {
public:
  StreamCapture(int descriptor, uint64_t maxSize);

  /// Call it once. It gives nothing if the text did not fit.
  std::optional<std::string> finish();

private:
  llvm::raw_fd_ostream &stream;
  int descriptor, original, file;
};

} // namespace tlsp

#endif
