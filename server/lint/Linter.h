// The engine behind the editor and the command line: findings, fixes and
// canonicalization edits for one document.

#ifndef TENSOR_LSP_SERVER_LINT_LINTER_H
#define TENSOR_LSP_SERVER_LINT_LINTER_H

#include "server/lint/UnitReport.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace tlsp {

class Canonicalizer;
class Directives;
class Document;
struct Canonicalized;
struct CanonicalizeOptions;
struct Settings;
struct Statement;

/// Many changes at once, each checked.
struct Rewritten {
  /// Sorted and apart.
  std::vector<TextEdit> edits;
  /// What was not done, and why.
  std::vector<Note> leftOut;
  /// For `fixAll`: the number of findings fixed.
  unsigned fixed = 0;
};

/// All its arguments outlive it. One canonicalizer serves all documents of a
/// context. Work on a unit runs as a task of the workspace's `Watch`, keyed by
/// the unit's text, and steers around that key's casualties.
class Linter {
public:
  Linter(Document &document, Canonicalizer &canonicalizer,
         const Settings &settings);
  ~Linter();

  /// Call it after each `Document::update`.
  void update(Change change);

  /// The first wave: errors, expectations and unknown dialects, ready to show.
  /// It rewrites nothing, and its time follows the number of errors.
  std::vector<Finding> checkText() const;
  /// The second wave, for one of `Document::getUnits`.
  UnitReport analyze(Statement &unit, bool withFacts = false);
  /// The findings of a report that are to be shown, with the text's offsets and
  /// the settings' severities.
  std::vector<Finding> place(const UnitReport &report, Offset unitBegin) const;
  /// The severity with which `place` would show one finding, if it would.
  std::optional<Severity> judge(const Finding &finding, Offset unitBegin) const;
  /// Both waves, in the order of the text.
  std::vector<Finding> checkAll();

  /// The edits of one of the fixes of a finding that is ready to show. Without
  /// `check` they skip `checkEdits`, whose time follows the file's size: that
  /// is for reports that list every fix, never for edits that get applied.
  llvm::Expected<std::vector<TextEdit>>
  computeFix(const Finding &finding, const Fix &fix, bool check = true);
  /// Fixes what `checkAll` finds, and what follows from that, until nothing is
  /// left. A lit test changes only with `unsafeFixes`.
  Rewritten fixAll(bool unsafeFixes = false);
  /// Canonicalizes the file.
  Rewritten canonicalize();
  /// Canonicalizes the ops in `range`, and of a body only the part that is in
  /// it: pass a statement's range for an op or a unit.
  Rewritten canonicalize(Range range);

  /// One run of the canonicalizer on a unit, watched like all the others, for
  /// features that need the steps. The caller holds a `SoundView` of the unit.
  /// The error says why the unit was given up on.
  llvm::Expected<Canonicalized> trace(Statement &unit,
                                      CanonicalizeOptions options);

  /// Whether the file has `// RUN:` lines.
  bool isLitTest() const;
  /// The comment of each, from behind `RUN:` to the end of the line.
  std::vector<Range> getRunLines() const;

  Document &document;
  Canonicalizer &canonicalizer;
  const Settings &settings;
  const Directives *const directives;

  struct Cache;
  const std::unique_ptr<Cache> cache;
};

/// The unit that holds `offset`; null if none does.
Statement *findUnit(const Document &document, Offset offset);

} // namespace tlsp

#endif
