#ifndef TENSOR_LSP_SERVER_MODEL_VERIFY_UNCHECKEDCOUNTS_H
#define TENSOR_LSP_SERVER_MODEL_VERIFY_UNCHECKEDCOUNTS_H

#include "server/model/Document.h"
#include <map>

namespace tlsp {

/// Counts the unchecked statements of each kind as they come and go.
class UncheckedCounts {
public:
  /// Sets the statement's doubt. `dialect` is that of an unknown op.
  void setDoubt(Statement &statement, Doubt doubt,
                llvm::StringRef dialect = {});
  std::vector<Document::Unchecked> list();

private:
  struct Tally {
    unsigned count = 0;
    /// Null when it has to be looked for again.
    Statement *first = nullptr;
  };
  std::map<std::pair<Doubt, std::string>, Tally> tallies;
  llvm::DenseMap<Statement *, Tally *> members;
};

} // namespace tlsp

#endif
