#ifndef TENSOR_LSP_SERVER_IDE_FOLDING_H
#define TENSOR_LSP_SERVER_IDE_FOLDING_H

#include "server/model/Document.h"

namespace tlsp {

struct FoldingRange {
  enum class Kind : uint8_t { Code, Comment, Section };

  /// It spans several lines, and leaves a closing brace's line in view.
  Range range;
  Kind kind;
};

/// Sorted by start, outer ones first.
std::vector<FoldingRange> getFoldingRanges(const Document &document);

} // namespace tlsp

#endif
