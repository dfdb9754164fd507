#include "server/lint/Rule.h"

namespace tlsp {

/// `CompilerReports` makes its findings.
const Rule rules::compilerError = {
    .name = "compiler-error",
    .severity = Severity::Error,
    .what = "What your own compiler rejects, or dies on.",
    .why = "With the setting [`compiler`](dialects.md), your `*-opt` program "
           "judges each chunk, in its dialects and its version of MLIR. Its "
           "errors take the place of ours.",
    .skips = "Errors that an `expected-error` comment matches; another error "
             "in such a chunk is only a hint. Sections of a pass dump.",
    .example = R"mlir(
// Under --compiler iree-opt, which finds an operand missing.
func.func @negate(%x: !torch.int) -> !torch.int {
  %minus = torch.aten.sub.int %x : !torch.int -> !torch.int
  return %minus : !torch.int
})mlir",
    .isAlwaysSelected = true,
};

} // namespace tlsp
