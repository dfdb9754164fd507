// What the parts of the Linter share.

#ifndef TENSOR_LSP_SERVER_LINT_ENGINE_H
#define TENSOR_LSP_SERVER_LINT_ENGINE_H

#include "dialect/rewrite/Canonicalizer.h"
#include "server/edit/EditBuilder.h"
#include "server/lint/HiddenCallers.h"
#include "server/lint/Linter.h"
#include "server/lint/Suppressions.h"
#include "server/model/Document.h"

namespace tlsp {

class FixContext;
class UnitContext;

/// What holds for one version of the text, made when first asked for.
struct Linter::Cache {
  std::optional<Suppressions> suppressions;
  std::optional<EditBuilder> editBuilder;
  std::optional<HiddenCallers> hiddenCallers;
  std::optional<std::vector<Statement *>> units;
  std::optional<std::vector<Offset>> errors;
  llvm::DenseMap<const Statement *, uint64_t> keys;
  /// The last analysis leaves it here, so that its report does not wait for it
  /// to be freed.
  std::optional<Draft> spentDraft;

  void clear();
};

const Suppressions &getSuppressions(const Linter &linter);
const HiddenCallers &getHiddenCallers(const Linter &linter);
/// Like `findUnit`, but quick when asked again.
Statement *getUnitAt(const Linter &linter, Offset offset);

/// With an error, a value may only seem unused: its use is misspelt or not yet
/// written.
bool hasErrors(const Linter &linter, const Statement &unit);

/// The units that a draft may change.
llvm::SmallVector<Statement *> findDraftedUnits(const Linter &linter,
                                                const Draft &draft);
/// Fails if one of those has errors: what its text means is a guess.
llvm::Error refuseErrors(const Linter &linter, const Draft &draft);

/// The key of the unit's tasks in the `Watch`.
uint64_t getKey(const Linter &linter, const Statement &unit);

/// Runs `work` as a task, unless it has killed a process before. The error then
/// starts with `what`.
llvm::Error runWatched(const Linter &linter, Phase phase, uint64_t key,
                       size_t bytes, llvm::StringRef what,
                       llvm::function_ref<llvm::Error()> work);

/// `Linter::trace` under another key, for a run that the stock pass would not
/// make, so that its casualties are not blamed on that pass.
llvm::Expected<Canonicalized> traceAs(const Linter &linter, Statement &unit,
                                      uint64_t key,
                                      CanonicalizeOptions options);

/// A remark at each rewrite of the unit that killed a process.
std::vector<Note> describeCasualties(const Linter &linter, Statement &unit);

/// The second wave, with the text's offsets. `inspect` sees the context and the
/// report, unless the unit is given up on.
UnitReport analyzeUnit(
    Linter &linter, Statement &unit, bool withFacts,
    llvm::function_ref<void(UnitContext &, const UnitReport &)> inspect = {});

void sortFindings(std::vector<Finding> &findings);

/// The first wave, before settings and suppression comments apply.
std::vector<Finding> findInText(const Linter &linter);

/// The edits of a draft of `unit`, or of an op around it.
llvm::Expected<std::vector<TextEdit>>
buildWatched(const Linter &linter, Statement &unit, const Draft &draft);
llvm::Error checkWatched(const Linter &linter, llvm::ArrayRef<TextEdit> edits,
                         llvm::ArrayRef<const Draft *> drafts);

/// The draft of `Custom` fixes of one rule.
llvm::Expected<Draft> rewriteWatched(const Linter &linter, const Rule &rule,
                                     FixContext &context,
                                     llvm::ArrayRef<const Fix *> fixes);

} // namespace tlsp

#endif
