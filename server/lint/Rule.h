// A rule is one file under rules/, named below, in Rule.cpp and in the
// settings' schema.

#ifndef TENSOR_LSP_SERVER_LINT_RULE_H
#define TENSOR_LSP_SERVER_LINT_RULE_H

#include "server/analysis/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace tlsp {

class Document;
class Draft;
class FixContext;
class TextContext;
class UnitContext;
struct Problem;

/// What a rule reports of a canonicalization: a kind of step, or its failure.
enum class Subject : uint8_t {
  None,
  CastFold,
  StaticShape,
  Constant,
  OtherFold,
  DeadOp,
  Failure,
  Unchecked
};

struct Rule {
  llvm::StringRef name;
  Severity severity;

  /// Markdown. `what` is one sentence, and `fix` is empty if there is none.
  llvm::StringRef what, why, skips, fix;
  /// A file with a finding of this rule, and the same after its first fix. The
  /// tests hold them to that.
  llvm::StringRef example, fixedExample;

  /// Runs on every keystroke, in time that follows the number of errors.
  void (*checkText)(TextContext &) = nullptr;
  /// Whether it reports this problem in better words than MLIR's.
  bool (*explains)(const Document &, const Problem &) = nullptr;
  /// Runs on each function, after its canonicalization.
  void (*checkUnit)(UnitContext &) = nullptr;
  /// Makes `Custom` fixes of this rule, all of them from one unit, in one draft
  /// of that unit or of an op around it. Fixes that no longer apply once others
  /// are made are passed over.
  llvm::Expected<Draft> (*rewrite)(FixContext &,
                                   llvm::ArrayRef<const Fix *>) = nullptr;
  /// It calls `UnitContext::protect`, so it runs first, and even when it is
  /// off.
  bool guardsFixes = false;
  Subject subject = Subject::None;
  /// Only `ignore` turns it off.
  bool isAlwaysSelected = false;

  Severity getSeverity(const Settings &settings) const;
  /// Whether to show a finding of this rule that has this severity.
  bool shows(const Settings &settings, Severity chosen) const;
  bool isOn(const Settings &settings) const {
    return shows(settings, getSeverity(settings));
  }
};

/// In the order of the manual.
llvm::ArrayRef<const Rule *> getRules();
const RuleNames &getRuleNames();
const Rule &getRule(Subject subject);
/// The error names the nearest rule.
llvm::Expected<const Rule *> findRule(llvm::StringRef name);

/// Markdown that reads well in a terminal too: `tensor-lsp rule NAME`.
std::string documentRule(const Rule &rule);
/// The text of docs/rules.md.
std::string documentRules();

namespace rules {
extern const Rule outOfBounds, uninitializedRead, parallelReduction;
extern const Rule syntaxError, invalidIr, renamedOp, foldableCast, needlessCast,
    failingCast, droppedAttribute, canonicalizerFault, unmetExpectation,
    staticShape, constantResult, foldableOp, deadCode, unknownDialect;
extern const Rule failingCheck;
extern const Rule shapeMismatch;
extern const Rule compilerError;
} // namespace rules

} // namespace tlsp

#endif
