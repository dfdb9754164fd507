#ifndef TENSOR_LSP_SERVER_MODEL_UNKNOWNOPS_H
#define TENSOR_LSP_SERVER_MODEL_UNKNOWNOPS_H

#include "server/model/Document.h"
#include "llvm/ADT/StringMap.h"

namespace tlsp {

/// Counts the ops of each unknown dialect as statements come and go.
class UnknownOps {
public:
  void add(Statement &statement, llvm::StringRef dialect);
  void remove(Statement &statement);
  std::vector<Document::UnknownDialect> list();

private:
  struct Tally {
    unsigned ops = 0;
    /// Null when it has to be looked for again.
    Statement *first = nullptr;
  };
  llvm::StringMap<Tally> tallies;
  llvm::DenseMap<Statement *, Tally *> members;
};

} // namespace tlsp

#endif
