#include "dialect/stablehlo/KnownSpellings.h"
#include "server/lint/TextContext.h"
#include "server/syntax/Lexer.h"

namespace tlsp {

/// The built-in StableHLO leaves some checks out, and words the others itself.
static bool isAboutStablehlo(const Document &document, Offset line) {
  llvm::StringRef text = document.getText();
  Statement &target =
      document.getStatementAt(line + getIndent(text, line).size());
  return target.kind != Statement::Kind::Section &&
         target.getRange().in(text).contains("stablehlo") &&
         hlo::isBuiltInName("stablehlo", document.getWorkspace().context);
}

static void check(TextContext &context) {
  const Document &document = context.document;
  if (context.unmet.empty() ||
      runsPasses(document.getText(), context.directives))
    return;
  for (const Expectation *expectation : context.unmet) {
    std::optional<Offset> line = expectation->line;
    if (expectation->designator == "unknown" ||
        (line &&
         (context.isUnchecked(*line) || isAboutStablehlo(document, *line))))
      continue;
    context.report(
        rules::unmetExpectation, expectation->range,
        ("expected error \"" + expectation->pattern + "\" was not produced")
            .str());
  }
}

const Rule rules::unmetExpectation = {
    .name = "unmet-expectation",
    .severity = Severity::Warning,
    .what = "An `expected-error` that nothing produces, in a test that runs no "
            "pass.",
    .why = "The test fails under `--verify-diagnostics`: the IR was mended, "
           "the message changed, or the comment points at the wrong line.",
    .skips = "Tests whose RUN lines name a pass or a tool other than an "
             "`-opt` one, expectations about ops of unknown dialects, "
             "`@unknown`, and expected warnings, notes and remarks.",
    .example = R"mlir(
// RUN: mlir-opt %s --verify-diagnostics
func.func @same(%n: i32) -> i32 {
  // expected-error@+1 {{doesn't match function result type}}
  return %n : i32
})mlir",
    .checkText = check,
};

} // namespace tlsp
