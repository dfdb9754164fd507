#include "server/ide/preview/CompilerPipeline.h"
#include "server/compiler/Acceptance.h"
#include "server/compiler/CompilerPasses.h"
#include "server/compiler/CompilerProcess.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/preview/Pipeline.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {

bool takesRunLines(const Linter &linter) {
  return linter.compiler.isOn() && linter.settings.compiler.takesRunLines;
}

bool isHarnessFlag(StringRef flag) {
  return is_contained({"o", "split-input-file", "verify-diagnostics",
                       "verify-each", "verify-roundtrip",
                       "allow-unregistered-dialect", "mlir-disable-threading",
                       "mlir-print-local-scope"},
                      flag.ltrim('-').split('=').first);
}

static CompilerFlags toFlags(StringRef pipeline) {
  pipeline = pipeline.trim();
  if (pipeline.empty() || pipeline.starts_with("-"))
    return findFlags(splitWords(pipeline));
  if (pipeline.starts_with("builtin.module(") || pipeline.starts_with("any("))
    return {"--pass-pipeline=" + pipeline.str()};
  if (pipeline.find_first_of("({") != StringRef::npos)
    return {"--pass-pipeline=builtin.module(" + pipeline.str() + ")"};
  // As flags, passes nest by themselves.
  CompilerFlags flags;
  for (StringRef pass : split(pipeline, ','))
    flags.push_back("--" + pass.trim().str());
  return flags;
}

/// A flag may be given only once.
static void dropFlags(CompilerFlags &flags, ArrayRef<std::string> given) {
  auto getName = [](StringRef flag) {
    return flag.ltrim('-').split('=').first;
  };
  erase_if(flags, [&](StringRef flag) {
    return is_contained(map_range(given, getName), getName(flag));
  });
}

static Error vetFlags(const Settings &settings, CompilerFlags &flags,
                      ArrayRef<std::string> chunks) {
  dropFlags(flags, ArrayRef(settings.compiler.words).drop_front());
  return flags.empty() ? Error::success()
                       : refuseOutsideFlags(settings, flags, chunks);
}

Expected<std::vector<Answer>> runInCompiler(const Linter &linter,
                                            ArrayRef<Statement *> sections,
                                            StringRef pipeline) {
  CompilerFlags flags = toFlags(pipeline);
  std::vector<std::string> chunks;
  for (Statement *section : sections)
    chunks.push_back(getChunk(*section).in(linter.document.getText()).str());
  dropFlags(flags, {"split-input-file", "mlir-disable-threading",
                    "mlir-print-op-on-diagnostic"});
  if (Error error = vetFlags(linter.settings, flags, chunks))
    return error;
  return askCompiler(linter.settings, chunks, flags, /*runsPasses=*/true);
}

Expected<std::string> pipeThroughCompiler(const Settings &settings,
                                          CompilerFlags flags,
                                          StringRef input) {
  if (Error error = vetFlags(settings, flags, input.str()))
    return error;
  Expected<CompilerExit> exit = runCompiler(settings, flags, input);
  if (exit && exit->succeeded)
    return std::move(exit->output);
  std::string cause =
      !exit ? toString(exit.takeError())
      : !exit->death.empty()
          ? exit->death
          : "fails: " + StringRef(exit->errors).split('\n').first.str();
  return createStringError(settings.compiler.getName() + " " + cause);
}

std::string describeRejection(const Linter &linter, Statement &section,
                              const Answer &answer) {
  const CompilerMessage &error = answer.errors.front();
  if (answer.died)
    return error.text;
  std::string place;
  if (error.offset != unknownPlace)
    place = " on line " +
            utostr(linter.document.getText()
                       .take_front(getChunk(section).begin + error.offset)
                       .count('\n') +
                   1);
  return (linter.settings.compiler.getName() + " fails" + place + ": " +
          error.text)
      .str();
}

/// Those in a section that define this symbol, in the order of the text.
static SmallVector<Statement *>
findNamesakes(const Document &document, Statement &section, StringRef name) {
  SmallVector<Statement *> found;
  section.walk([&](Statement &statement) {
    if (isFunction(document, statement) &&
        getSymbolName(document, statement) == name)
      found.push_back(&statement);
  });
  return found;
}

StringRef findFunctionIn(StringRef output, const Document &document,
                         Statement &function) {
  std::string name = getSymbolName(document, function);
  Document printed(document.getWorkspace(), output);
  auto before = findNamesakes(document, function.getSection(), name),
       after = findNamesakes(printed, *printed.getSections().front(), name);
  size_t index = find(before, &function) - before.begin();
  if (after.empty() || (before.size() > 1 && before.size() != after.size()) ||
      index >= after.size())
    return "";
  Range range = after[index]->getRange();
  return output.slice(findLineStart(output, range.begin),
                      findLineEnd(output, range.end) + 1);
}

} // namespace tlsp
