// The user's compiler has the last word on each chunk. Its reports take the
// place of our errors. They hang on the statements, as `told`.

#ifndef TENSOR_LSP_SERVER_LINT_COMPILERREPORTS_H
#define TENSOR_LSP_SERVER_LINT_COMPILERREPORTS_H

#include "server/analysis/Finding.h"
#include "server/compiler/Examination.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

class Linter;
class TextContext;

/// How much `check` needs to know of the chunks of a file.
Interest getInterestOfCheck(const Settings &settings, bool isLitTest);

class CompilerReports {
public:
  explicit CompilerReports(const Linter &linter) : linter(linter) {}

  /// Whether there is a compiler, and it is not known to be broken.
  bool isOn() const;
  /// The indices of the sections that lack a current report.
  std::vector<size_t> findMissing() const;
  /// Runs the compiler. The bytes are for `take`, in any process that has the
  /// same text.
  std::string make(llvm::ArrayRef<size_t> sections, Interest interest) const;
  void take(llvm::StringRef bytes);
  /// Does all three, as far as `check` needs it.
  void complete();
  /// Call it after each `Document::update`.
  void update(Change change);

  /// Puts the compiler's findings in place of those that it overrules. Its time
  /// follows the number of findings and of sections.
  void overrule(TextContext &context) const;
  /// Whether the compiler has judged all of the text.
  bool judgesAll() const;
  /// Whether its `--canonicalize` is known to change an op in `range`.
  bool changesIn(Range range) const;

  /// Why the compiler does not work; empty as long as it does.
  std::string failure;

private:
  const Linter &linter;
  /// Our errors on text that it has accepted, by op and message. They stay
  /// hidden while an edited chunk waits for its next verdict.
  llvm::DenseSet<uint64_t> overruled;
};

} // namespace tlsp

#endif
