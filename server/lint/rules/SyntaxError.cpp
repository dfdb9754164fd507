#include "server/lint/TextContext.h"

namespace tlsp {

static void check(TextContext &context) {
  context.reportProblems(rules::syntaxError, Problem::Kind::Syntax);
}

const Rule rules::syntaxError = {
    .name = "syntax-error",
    .severity = Severity::Error,
    .what = "Text that MLIR's parser rejects.",
    .why = "No MLIR tool can read the file. Each broken statement gets its own "
           "error, and the rest of its function is still checked.",
    .skips =
        "Ops of dialects that are not loaded, and errors that an "
        "`expected-error` comment matches; in a lit test, a quick fix "
        "adds such a comment. MLIR stops at the expected error, so a later one "
        "in the same function is only a hint.",
    .fix = "The nearest name, a cast, a missing part or today's syntax: see "
           "[Mistakes](mistakes.md).",
    .example = R"mlir(
func.func @twice(%x: f32) -> f32 {
  %sum = arith.addf %x %x : f32
  return %sum : f32
})mlir",
    .checkText = check,
    .isAlwaysSelected = true,
};

} // namespace tlsp
