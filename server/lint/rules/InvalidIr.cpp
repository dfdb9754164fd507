#include "server/lint/TextContext.h"

namespace tlsp {

static void check(TextContext &context) {
  context.reportProblems(rules::invalidIr, Problem::Kind::Invalid);
}

const Rule rules::invalidIr = {
    .name = "invalid-ir",
    .severity = Severity::Error,
    .what = "An op that MLIR's verifier rejects.",
    .why = "MLIR verifies its input before any pass runs.",
    .skips = "Errors that an `expected-error` comment matches, errors that "
             "rest on an attribute or type of an unknown dialect, and a callee "
             "that is missing from a pass dump.",
    .fix = "The inferred result type, a cast or today's syntax: see "
           "[Mistakes](mistakes.md).",
    .example = R"mlir(
func.func @widen(%n: i32) -> i64 {
  return %n : i32
})mlir",
    .checkText = check,
    .isAlwaysSelected = true,
};

} // namespace tlsp
