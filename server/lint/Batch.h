#ifndef TENSOR_LSP_SERVER_LINT_BATCH_H
#define TENSOR_LSP_SERVER_LINT_BATCH_H

#include "server/lint/Engine.h"
#include <deque>

namespace tlsp {

/// Gathers the drafts of many units, and checks their edits together. A unit
/// that fails is left out alone. All the document is sound while this lives.
class Batch {
public:
  explicit Batch(Linter &linter);
  ~Batch();

  /// `fixed` counts the findings that the draft does away with. Returns whether
  /// it changes the text.
  bool add(Statement &unit, Draft draft, unsigned fixed = 0);
  void leaveOut(Note note) { result.leftOut.push_back(std::move(note)); }
  void leaveOut(Statement &unit, llvm::Error error);

  Rewritten finish();

private:
  struct Proposal {
    Statement *unit;
    Draft draft;
    std::vector<TextEdit> edits;
    unsigned fixed;
  };
  void accept(llvm::ArrayRef<Proposal> group);

  Linter &linter;
  std::deque<SoundView> views;
  std::vector<Proposal> proposals;
  Rewritten result;
};

} // namespace tlsp

#endif
