#include "server/lint/CompilerAdvice.h"
#include "server/lint/TextContext.h"
#include "server/syntax/Directives.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace tlsp {

static StringRef findRunTool(const Document &document) {
  auto isPlain = [](char c) { return isAlnum(c) || c == '-' || c == '_'; };
  for (Range line : document.getDirectives().get(Directives::Run))
    for (StringRef word : split(line.in(document.getText()).trim(), ' '))
      if (word.ends_with("-opt") && isAlnum(word[0]) && all_of(word, isPlain))
        return word;
  return "";
}

std::string findCompilerToOffer(const Document &document,
                                const Settings &settings) {
  StringRef tool = findRunTool(document);
  if (tool.empty() || settings.compiler || !settings.namedCompiler.empty())
    return "";
  for (const std::string &folder : settings.workspaceFolders)
    for (StringRef build : {"build/bin", "build/tools", "build/Release/bin",
                            "build/Debug/bin", "bazel-bin/tools", "bazel-bin"})
      if (std::string path = (folder + "/" + build + "/" + tool).str();
          sys::fs::can_execute(path))
        return path;
  return sys::findProgramByName(tool) ? tool.str() : "";
}

/// Versions differ in which ops there are, and in their operands and
/// attributes. So do slips, but nobody makes the same slip again and again.
static bool looksLikeOtherVersion(const Finding &error, StringRef op,
                                  unsigned repeats) {
  constexpr unsigned manyRepeats = 3;
  StringRef message = error.message;
  auto says = [&](std::initializer_list<StringRef> phrases) {
    return any_of(phrases,
                  [&](StringRef each) { return message.contains(each); });
  };
  if (says({"did you mean", "SSA value", "expects different type"}))
    return false;
  if (says({"expected 'output_shape'", "whose syntax differs"}) ||
      (op.contains('.') && says({"' is unknown", "unregistered operation"})))
    return true;
  bool repeatsOften = repeats >= manyRepeats;
  if (says({"operands, but found", "requires a single operand",
            "requires attribute"}))
    return repeatsOften || op.trim('"').starts_with("tosa.");
  return repeatsOften && error.rule == &rules::syntaxError;
}

void adviseCompiler(TextContext &context) {
  const Document &document = context.document;
  auto getKind = [&](const Finding &finding) {
    return std::pair(document.getStatementAt(finding.range.begin)
                         .getOpNameRange()
                         .in(document.getText()),
                     StringRef(finding.message));
  };
  auto errors = make_filter_range(context.findings, [](const Finding &finding) {
    return finding.severity == Severity::Error;
  });
  DenseMap<std::pair<StringRef, StringRef>, unsigned> repeats;
  for (const Finding &error : errors)
    ++repeats[getKind(error)];
  SmallVector<Finding *> suspects;
  for (Finding &error : errors)
    if (auto kind = getKind(error);
        looksLikeOtherVersion(error, kind.first, repeats[kind]))
      suspects.push_back(&error);
  for (Finding *error : suspects)
    error->message += "; this looks like the syntax of an MLIR other than "
                      "22.1, which the setting 'compiler' can check";

  std::optional<std::string> offer;
  for (Finding &hint : context.findings) {
    if (hint.rule != &rules::unknownDialect)
      continue;
    if (!offer)
      offer = findCompilerToOffer(document, context.settings);
    if (!offer->empty())
      hint.message += ". The RUN line's " + *offer +
                      " can check this file, if you name it as 'compiler'";
  }
}

} // namespace tlsp
