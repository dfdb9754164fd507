// What a worker has to say about one file.

#ifndef TENSOR_LSP_SERVER_CLI_OUTCOME_H
#define TENSOR_LSP_SERVER_CLI_OUTCOME_H

#include "server/cli/Options.h"
#include "server/cli/Terminal.h"
#include "server/lint/ReportFields.h"

namespace tlsp::cli {

/// One finding, for the summary and the statistics.
struct Counted {
  enum class Fixable : uint8_t { No, Safely, Unsafely };

  /// Its index in `getRules`.
  uint8_t rule;
  Severity severity;
  Fixable fixable;
};

struct Outcome {
  ExitCode code = Clean;
  /// False if the task never ran, or never ended.
  bool wasRead = true;
  /// IR or a diff, for stdout.
  std::string text;
  /// `text` is hunks. Their header depends on which other files change.
  bool isDiff = false;
  /// The findings, in the chosen format.
  std::string report;
  /// Whole lines for stderr.
  std::string messages;
  /// Why it was not read, as plain text.
  std::string error;

  std::vector<Counted> findings;
  uint32_t fixed = 0, uncheckedOps = 0, otherUnchecked = 0, uncheckedSteps = 0;

  /// The new text differs from the old one.
  bool changed = false;
  /// The edits are to be made in the file, if it still has `oldHash`.
  bool replaces = false;
  std::vector<TextEdit> edits;
  uint64_t oldHash = 0;

  /// The worker is not to be given another file.
  bool isLast = false;

  static Outcome failure(const llvm::Twine &message) {
    return {.code = Failure,
            .wasRead = false,
            .messages = formatError(message),
            .error = message.str()};
  }
};

void listFields(auto &archive, Counted &x) {
  archive(x.rule, x.severity, x.fixable);
}
void listFields(auto &archive, Outcome &x) {
  archive(x.code, x.wasRead, x.text, x.isDiff, x.report, x.messages, x.error,
          x.findings, x.fixed, x.uncheckedOps, x.otherUnchecked,
          x.uncheckedSteps, x.changed, x.replaces, x.edits, x.oldHash,
          x.isLast);
}

} // namespace tlsp::cli

#endif
