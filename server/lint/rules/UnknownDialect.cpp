#include "server/lint/TextContext.h"
#include "server/settings/Settings.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {

static std::string describe(const Document::Unchecked &group) {
  bool isOne = group.count == 1;
  auto count = [&](llvm::StringRef noun) {
    return llvm::formatv("{0} {1}{2} not checked", group.count, noun,
                         isOne ? " was" : "s were")
        .str();
  };
  if (group.doubt == Doubt::UnknownOp && group.dialect == "stablehlo")
    return "the built-in StableHLO lacks this op or spelling, so " +
           count("op");
  if (group.doubt == Doubt::UnknownOp)
    return llvm::formatv(
        "dialect '{0}' is not loaded, so {1}; load it with "
        "--load-dialect-plugin or --irdl-file, or name your --compiler",
        group.dialect, count("op"));
  return llvm::formatv(
      "{0}, {1} the verdict {2}", count("statement"),
      isOne ? "as" : "this one first, as",
      group.doubt == Doubt::UnknownValue
          ? "rests on an attribute or type of a dialect that is not loaded"
      : group.doubt == Doubt::Neighbour
          ? "rests on a statement that is unknown or has an error"
          : "rests on what the dump or chunk leaves out");
}

static void check(TextContext &context) {
  const auto &selected = context.settings.select;
  bool isAskedFor = selected && selected->size() < getRules().size();
  // What every dump leaves out needs no word, nor what only waits for an error
  // to be mended.
  for (const Document::Unchecked &group : context.document.getUnchecked())
    if (isAskedFor ||
        (group.doubt != Doubt::LeftOut &&
         (group.doubt != Doubt::Neighbour || context.problems.empty())))
      context.report(rules::unknownDialect, group.first, describe(group));
}

const Rule rules::unknownDialect = {
    .name = "unknown-dialect",
    .severity = Severity::Hint,
    .what = "What was not checked: once for each dialect that is not loaded, "
            "and once for each other reason in a file.",
    .why = "Such a dialect's ops are neither verified nor folded, though most "
           "ops inside and around them are. Load it with "
           "`--load-dialect-plugin`, `--irdl-file` or the settings file. "
           "Where we give up on the folds of a function, at a limit of ours, "
           "`check` shows the hint even if it is not selected.",
    .skips =
        "Attributes and types of such dialects, where the op verifies "
        "whatever they are. Unless it is selected by name, statements that "
        "wait for an error to be mended, or for what a dump leaves out.",
    .example = R"mlir(
func.func @negate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %minus = mhlo.negate %x : tensor<4xf32>
  return %minus : tensor<4xf32>
})mlir",
    .checkText = check,
    .subject = Subject::Unchecked,
};

} // namespace tlsp
