// What the canonicalizer does to an op or a function, step by step, or why it
// does nothing.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_EXPLAIN_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_EXPLAIN_H

#include "server/syntax/Range.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace tlsp {

class Linter;
class ReportCache;

struct ExplainedStep {
  /// Such as "DimOfCastOp" or "arith.addi fold".
  std::string pattern;
  /// The name of the op that it was applied to, and where that op came from.
  std::string op;
  Range range;
  /// Unified, from its first `@@` line on, with long lines abridged.
  std::string diff;
  /// The function around this step; of a long one, the part that changes.
  std::string before, after;
};

struct Explanation {
  /// Such as "%any = tensor.cast in @f", or "@f".
  std::string subject;
  Range range;
  std::vector<ExplainedStep> steps;
  /// How many more steps there are than a trace shows.
  unsigned omittedSteps = 0;
  /// Why nothing applies, why a cast survives at each use, what was left out
  /// and what was not checked.
  std::vector<Note> reasons;
  /// Files that show the faults of what was left out.
  std::vector<std::string> reproducers;
};

enum class ExplainScope : uint8_t { Op, Function };

/// Explains the op at `offset` (in the indentation, the op that starts on that
/// line), or its whole function. Without an offset, it explains each function.
/// It is an error if there is no op there. `reports` save some of the work.
llvm::Expected<std::vector<Explanation>>
explain(Linter &linter, std::optional<Offset> offset,
        ExplainScope scope = ExplainScope::Op,
        const ReportCache *reports = nullptr);

/// A file that shows how the canonicalizer changes the values of the op whose
/// name starts at `offset`.
llvm::Expected<std::string> findReproducer(Linter &linter, Offset offset);

} // namespace tlsp

#endif
