// Runs of the canonicalizer on the units of one document. Every call into MLIR
// goes through here as a task of the `Watch`, keyed by the unit's text, so that
// a crash or a hang is pinned on its cause and not repeated.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_DOCUMENTANALYSIS_H
#define TENSOR_LSP_SERVER_ANALYSIS_DOCUMENTANALYSIS_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/analysis/HiddenCallers.h"
#include "server/edit/EditBuilder.h"
#include "server/model/Document.h"
#include "server/settings/Settings.h"

namespace tlsp {

/// Below this many bytes, a fork costs about as much as it saves.
constexpr size_t smallestShare = 128 << 10;

/// All its arguments outlive it. One canonicalizer serves all documents of a
/// context.
class DocumentAnalysis {
public:
  DocumentAnalysis(Document &document, Canonicalizer &canonicalizer,
                   const Settings &settings)
      : document(document), canonicalizer(canonicalizer), settings(settings) {}

  /// Call it after each `Document::update`.
  void update() { cache.emplace(); }

  /// The comment of each, from behind `RUN:` to the end of the line.
  llvm::ArrayRef<Range> getRunLines() const;
  bool isLitTest() const { return !getRunLines().empty(); }
  const HiddenCallers &getHiddenCallers() const;
  /// Like `findUnit`, but quick when asked again.
  Statement *getUnitAt(Offset offset) const;
  bool hasErrors(const Statement &unit) const;

  /// The key of the unit's tasks in the `Watch`.
  uint64_t getKey(const Statement &unit) const;
  /// Runs `work` as a task, unless it has killed a process before. The error
  /// then starts with `what`.
  llvm::Error runWatched(Phase phase, uint64_t key, size_t bytes,
                         llvm::StringRef what,
                         llvm::function_ref<llvm::Error()> work) const;

  /// One run of the canonicalizer on a unit, of which the caller holds a
  /// `SoundView`. The error says why the unit was given up on. A run that the
  /// stock pass would not make has a `key` of its own, so that its crashes
  /// are not blamed on that pass.
  llvm::Expected<Canonicalized>
  trace(Statement &unit, CanonicalizeOptions options,
        std::optional<uint64_t> key = std::nullopt) const;
  /// Whether a run on the unit has killed a process, and the stock pass does
  /// too. Ours may fail for reasons of its own.
  bool isStockToBlame(Statement &unit) const;
  /// A remark at each rewrite of the unit that killed a process.
  std::vector<Note> describeCrashes(Statement &unit) const;

  /// The edits of a draft of `unit`, or of an op around it.
  llvm::Expected<std::vector<TextEdit>> buildWatched(Statement &unit,
                                                     const Draft &draft) const;
  llvm::Error checkWatched(llvm::ArrayRef<TextEdit> edits,
                           llvm::ArrayRef<const Draft *> drafts,
                           Checks checks = Checks::All) const;

  Document &document;
  Canonicalizer &canonicalizer;
  const Settings &settings;
  /// How many processes may share the work on a large text.
  unsigned cores = 1;

private:
  llvm::Error checkOnTwoCores(llvm::ArrayRef<TextEdit> edits,
                              llvm::ArrayRef<const Draft *> drafts) const;
  bool failsStockPass(Statement &unit) const;

  /// What holds for one version of the text, made when first asked for.
  struct Cache {
    Cache() {}
    std::optional<EditBuilder> editBuilder;
    std::optional<HiddenCallers> hiddenCallers;
    std::optional<std::vector<Statement *>> units;
    std::optional<std::vector<Offset>> errors;
    llvm::DenseMap<const Statement *, uint64_t> keys;
    std::map<uint64_t, bool> stockFailures;
  };
  mutable std::optional<Cache> cache{std::in_place};
};

/// The unit that holds `offset`; null if none does.
Statement *findUnit(const Document &document, Offset offset);
Statement *findUnit(llvm::ArrayRef<Statement *> units, Offset offset);

/// The start of the op's statement; for an op without text, of its parent's.
Offset getOffset(mlir::Operation *op);

} // namespace tlsp

#endif
