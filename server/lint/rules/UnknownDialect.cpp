#include "server/lint/TextContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {

static void check(TextContext &context) {
  for (const auto &dialect : context.document.getUnknownDialects())
    context.report(
        rules::unknownDialect, dialect.firstOp,
        llvm::formatv("dialect '{0}' is not loaded, so {1} not checked; load "
                      "it with --load-dialect-plugin or --irdl-file",
                      dialect.name,
                      dialect.ops == 1
                          ? "1 op was"
                          : std::to_string(dialect.ops) + " ops were"));
}

const Rule rules::unknownDialect = {
    .name = "unknown-dialect",
    .severity = Severity::Hint,
    .what = "A dialect that is not loaded, once for each dialect and file.",
    .why = "Its ops are neither verified nor folded, though the ops inside and "
           "around them are. Load it with `--load-dialect-plugin`, "
           "`--irdl-file` or the settings file.",
    .skips = "Dialects that appear only in attributes and types.",
    .example = R"mlir(
func.func @negate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %minus = stablehlo.negate %x : tensor<4xf32>
  return %minus : tensor<4xf32>
})mlir",
    .checkText = check,
};

} // namespace tlsp
