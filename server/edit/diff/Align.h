#ifndef TENSOR_LSP_SERVER_EDIT_DIFF_ALIGN_H
#define TENSOR_LSP_SERVER_EDIT_DIFF_ALIGN_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace tlsp {

/// A place in each of two sequences.
struct Match {
  unsigned left, right;
};

/// A common subsequence: the longest where the two are short or differ little,
/// and otherwise a good one, found in near-linear time.
std::vector<Match> align(llvm::ArrayRef<uint64_t> left,
                         llvm::ArrayRef<uint64_t> right);

/// Of matches in order of `left`, the most that are in order of `right` too.
std::vector<Match> keepInOrder(llvm::ArrayRef<Match> matches);

} // namespace tlsp

#endif
