#ifndef TENSOR_LSP_SERVER_FIX_EDITTRANSACTION_H
#define TENSOR_LSP_SERVER_FIX_EDITTRANSACTION_H

#include "server/fix/Fixes.h"
#include <deque>

namespace tlsp {

/// The units that a draft may change.
llvm::SmallVector<Statement *> findDraftedUnits(const Linter &linter,
                                                const Draft &draft);
/// Fails if one of those has errors: what its text means is a guess.
llvm::Error refuseErrors(const Linter &linter, const Draft &draft);

/// Gathers the drafts of many units, and checks their edits together. A unit
/// that fails is left out alone. All the document is sound while this lives.
class EditTransaction {
public:
  explicit EditTransaction(Linter &linter);
  ~EditTransaction();

  /// `fixed` counts the findings that the draft does away with. Returns whether
  /// it changes the text.
  bool add(Statement &unit, Draft draft, unsigned fixed = 0);
  /// Adds all of a run, and tells of its steps that were not checked.
  void add(Statement &unit, Canonicalized run);
  /// Adds a text fix. A transaction has either these or drafts.
  void add(TextEdit edit);
  void leaveOut(Note note) { result.leftOut.push_back(std::move(note)); }
  void leaveOut(Statement &unit, llvm::Error error);

  /// Adds the canonicalization of a whole unit, or leaves it out.
  void canonicalize(Statement &unit);

  Rewritten finish();

  /// For two transactions that share a document: adds all of this one,
  /// unchecked, to what the other has proposed.
  Rewritten joinWith(Rewritten other) const;
  /// Whether this one's edits pass the checks that need their drafts.
  bool vouches() const;

private:
  struct Proposal {
    /// Both are unset for a text fix.
    Statement *unit;
    std::optional<Draft> draft;
    std::vector<TextEdit> edits;
    unsigned fixed;
    unsigned unchecked = 0;
    /// Of the unchecked steps.
    std::optional<Note> remark;

    void countIn(Rewritten &rewritten) const;
  };
  llvm::Error check(llvm::ArrayRef<TextEdit> edits,
                    llvm::ArrayRef<Proposal> group,
                    Checks checks = Checks::All) const;
  void accept(llvm::ArrayRef<Proposal> group);

  Linter &linter;
  std::deque<SoundView> views;
  std::vector<Proposal> proposals;
  Rewritten result;
};

} // namespace tlsp

#endif
