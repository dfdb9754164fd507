#ifndef TENSOR_LSP_SERVER_LINT_FINDING_H
#define TENSOR_LSP_SERVER_LINT_FINDING_H

#include "server/text/Range.h"
#include <vector>

namespace tlsp {

struct Rule;

enum class Severity : uint8_t { Error, Warning, Hint };

/// "error", "warning" or "hint".
llvm::StringRef toString(Severity severity);

/// A small description of a fix, from which `Linter::computeFix` makes edits.
struct Fix {
  enum class Kind : uint8_t {
    /// Put `text` in place of `range`.
    Text,
    /// Make the canonicalizer's rewrites named in `targets`.
    Replay,
    /// Hand `targets` to the `rewrite` function of the finding's rule.
    Custom,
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

  /// Moves every offset in it, those of its notes and fixes too.
  void shift(int64_t by);
  bool operator==(const Finding &) const = default;
};

} // namespace tlsp

#endif
