#ifndef TENSOR_LSP_SERVER_ANALYSIS_FINDING_H
#define TENSOR_LSP_SERVER_ANALYSIS_FINDING_H

#include "server/settings/Settings.h"
#include "server/syntax/Range.h"
#include <vector>

namespace tlsp {

struct Rule;

/// A small description of a fix, from which `computeFix` makes edits.
struct Fix {
  enum class Kind : uint8_t {
    /// Put `text` in place of `range`.
    Text,
    /// Make the canonicalizer's rewrites named in `targets`.
    Replay,
    /// Hand `targets` to the `rewrite` function of the finding's rule.
    Custom,
    /// Fold the finding's cast as the user's compiler does.
    Compiler,
  };
  struct Target {
    /// The start of an op's statement.
    Offset op = 0;
    /// For `Replay`, a `Rewrite`'s kind and name. Otherwise the rule's own.
    uint32_t code = 0;
    std::string name;

    bool operator==(const Target &) const = default;
  };

  Kind kind = Kind::Text;
  std::string title;
  /// An unsafe fix loses something, which its title names.
  bool safe = true;
  /// False for a fix that only a person should choose: `--fix` and fix-all pass
  /// it over, even with unsafe fixes on.
  bool automatic = true;
  /// About how many ops it changes.
  uint32_t size = 1;
  std::vector<Target> targets;
  Range range;
  std::string text;

  bool operator==(const Fix &) const = default;
};

struct Finding {
  const Rule *rule = nullptr;
  Severity severity = Severity::Hint;
  Range range;
  std::string message;
  std::vector<Note> notes;
  /// The preferred one first.
  std::vector<Fix> fixes;
  /// It tells that we gave up, which is shown unless its rule is ignored.
  bool givesUp = false;

  /// Moves every offset in it, those of its notes and fixes too.
  void shift(int64_t by);
  bool operator==(const Finding &) const = default;
};

/// Into the order of the text.
void sortFindings(std::vector<Finding> &findings);

} // namespace tlsp

#endif
