// Pins a pipeline's failure, crash or hang on a pass and an op.
//
// A process that dies leaves the pass and the op of the pattern that ran. MLIR
// tells nobody of a fold, so the next process runs up to that pass and folds
// each op in its place. If that kills it too, the third knows the op.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_PASSWATCHER_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_PASSWATCHER_H

#include "mlir/IR/Action.h"
#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// The key of the tasks that run `pipeline` on `section`.
uint64_t hashRun(const Document &document, Statement &section,
                 llvm::StringRef pipeline);

/// Watches the passes of the document's context for as long as it lives.
class PassWatcher {
public:
  PassWatcher(Document &document, Statement &section, llvm::StringRef pipeline,
              uint32_t allowedMs);
  ~PassWatcher();

  /// An error if earlier processes died of this run, and another could not
  /// find out more.
  llvm::Error recallDeath() const;
  /// After the run: what killed an earlier process. The result is then void.
  std::optional<std::string> describeDeath() const;
  /// Blames the latest pass, and the op at `location` or else the pass's own.
  std::string describeFailure(std::optional<mlir::Location> location) const;

  /// Why a pass was not run. The result is then void.
  std::string refusal;

private:
  static constexpr Offset nowhere = UINT32_MAX;
  struct Attempt {
    /// The pass's number among those run, a space, and its name.
    std::string pass;
    /// From the start of the section.
    Offset offset = nowhere;
  };

  void handle(llvm::function_ref<void()> run,
              const mlir::tracing::Action &action);
  void begin(Attempt attempt);
  void foldEachOp(mlir::Operation *root);
  Offset locate(mlir::Location location) const;
  std::string describe(const Attempt &attempt, llvm::StringRef outcome) const;

  Document &document;
  Statement &section;
  uint64_t key;
  uint32_t allowedMs;
  Watch::Task task;
  std::optional<CrashRecord> death, deathByFold;
  Attempt current;
  unsigned passesRun = 0, passesOpen = 0;
  bool hasReachedDeath = false;
};

} // namespace tlsp

#endif
