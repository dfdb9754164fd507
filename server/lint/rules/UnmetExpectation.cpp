#include "server/lint/TextContext.h"
#include "server/model/Prototype.h"
#include "server/text/Lexer.h"

namespace tlsp {

static bool isForeign(const Statement &statement) {
  return statement.state == Statement::State::Foreign || statement.unverified ||
         (statement.prototype && statement.prototype->mentionsForeign);
}

/// Whether a dialect that we lack could give an error on this line.
static bool restsOnUnknownDialect(const Document &document, Offset line) {
  llvm::StringRef text = document.getText();
  Statement &target =
      document.getStatementAt(line + getIndent(text, line).size());
  bool found = false;
  for (Statement *outer = &target; outer; outer = outer->getParent())
    found |= isForeign(*outer);
  if (target.getBegin() >= line)
    target.walk([&](Statement &inner) { found |= isForeign(inner); });
  return found;
}

static void check(TextContext &context) {
  const Document &document = context.document;
  if (context.unmet.empty() ||
      runsPasses(document.getText(), context.directives))
    return;
  for (const Expectation *expectation : context.unmet) {
    std::optional<Offset> line = expectation->line;
    if (expectation->designator == "unknown" ||
        (line && restsOnUnknownDialect(document, *line)))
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
