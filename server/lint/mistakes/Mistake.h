// One error, and the repairs that are proposed for it. A proposal need not be
// right: `tryRepair` has the word on each.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_MISTAKE_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_MISTAKE_H

#include "server/edit/Aliases.h"
#include "server/lint/mistakes/StatementText.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace tlsp {

struct Repair {
  enum class Certainty : uint8_t {
    /// The text can mean nothing else: a safe fix.
    Mechanical,
    /// An unsafe fix.
    Likely,
    /// Only a person should choose it.
    Guess,
  };

  std::string title;
  Certainty certainty;
  std::vector<TextEdit> edits;
  /// The statements whose verdict it may change, or rests on, beyond the edited
  /// ones with their definitions and users.
  llvm::SmallVector<Statement *, 0> concerns;
};

/// What the mistakes of one text share.
class RepairSite {
public:
  explicit RepairSite(const Document &document)
      : document(document), problems(document.getProblems()),
        aliases(document) {}

  /// `%stem`, or that with a number: a name that the section has nowhere, and
  /// that no other repair has got.
  std::string makeName(Statement &place, llvm::StringRef stem);

  const Document &document;
  const std::vector<Problem> problems;
  Aliases aliases;

private:
  struct Names {
    llvm::DenseSet<uint64_t> taken;
    llvm::StringMap<unsigned> counts;
  };
  llvm::DenseMap<Statement *, Names> names;
};

class Mistake : public StatementText {
public:
  Mistake(RepairSite &site, Range error)
      : StatementText(site.document, site.document.getStatementAt(error.begin)),
        site(site), error(error), text(document.getText()) {}

  /// With the author's aliases.
  std::string write(mlir::Type type, Statement *place = nullptr);
  /// A new name for what `role` is to the statement's result, or to `value`.
  std::string makeName(llvm::StringRef role, llvm::StringRef value = "");
  /// Puts statements above it, or below it.
  TextEdit insertBefore(llvm::ArrayRef<std::string> lines) const;
  TextEdit insertAfter(llvm::StringRef line) const;
  /// The types that the uses of its first result state.
  llvm::SmallVector<mlir::Type> findDemandedTypes() const;

  RepairSite &site;
  const Range error;
  const llvm::StringRef text;
  /// The likeliest first.
  std::vector<Repair> proposals;
};

void proposeUpgrade(Mistake &mistake);
void proposeTosaUpgrade(Mistake &mistake);
void proposeNames(Mistake &mistake);
void proposeTypes(Mistake &mistake);

} // namespace tlsp

#endif
