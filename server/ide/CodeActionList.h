// Which code actions apply at a place, and the edits that they make.

#ifndef TENSOR_LSP_SERVER_IDE_CODEACTIONLIST_H
#define TENSOR_LSP_SERVER_IDE_CODEACTIONLIST_H

#include "server/fix/Fixes.h"
#include "server/lint/ReportFields.h"
#include "server/syntax/LineIndex.h"

namespace tlsp {

class ReportCache;

namespace kinds {
inline constexpr llvm::StringLiteral quickFix = "quickfix",
                                     oneRewrite = "refactor.rewrite",
                                     rewrite = "refactor.rewrite.canonicalize",
                                     canonicalize = "source.canonicalize",
                                     fixAll = "source.fixAll",
                                     explain = "refactor.explain",
                                     fileCheck = "refactor.rewrite.filecheck";
} // namespace kinds

/// All that computing an action's edit takes, while the text stays the same.
struct Recipe {
  /// Those that show or ask something have no edit.
  enum class Kind : uint8_t {
    Fix,
    FixAll,
    Canonicalize,
    CanonicalizeFile,
    WriteChecks,
    CarryType,
    SetSize,
    ShowTrace,
    ShowReproducer
  };
  Kind kind;
  Range range;
  /// For `Fix`: it has only that fix, and no words.
  Finding finding;
  /// For `WriteChecks`.
  size_t runLine = 0;
  /// For `SetSize`: the input, of the function at `range`.
  std::string input;
};

void listFields(auto &archive, Recipe &x) {
  archive(x.kind, x.range, x.finding, x.runLine, x.input);
}

struct Action {
  std::string title;
  /// One of `kinds`.
  llvm::StringRef kind;
  Recipe recipe;
  /// What a canonicalization is of: "op", "selection", "function" or "file".
  llvm::StringRef scope;
  /// The finding that it fixes, if that is shown.
  std::optional<Finding> finding;
  bool isPreferred = false;
};

struct ActionQuery {
  Linter &linter;
  const LineIndex &lines;
  const ReportCache &reports;
  llvm::ArrayRef<Finding> firstWave;
  Range range;
  /// The kinds that are asked for, or the starts of some; empty for all.
  std::vector<llvm::StringRef> only;
};

/// Computes no edit, and its time does not follow the size of the function.
std::vector<Action> listActions(const ActionQuery &query);
/// It may run passes.
llvm::Expected<Rewritten> computeAction(Linter &linter, const Recipe &recipe);

} // namespace tlsp

#endif
