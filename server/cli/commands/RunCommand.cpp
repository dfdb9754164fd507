#include "dialect/evaluate/RunFunction.h"
#include "dialect/ir/Foreign.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/cli/Terminal.h"
#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/ide/preview/ProgramRun.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp::cli {

/// The first in the text, whichever module or chunk holds it.
static FunctionOpInterface findFunction(Document &document, StringRef name) {
  FunctionOpInterface found;
  for (const auto &section : document.getSections())
    section->op->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
      if (!found && function.getName() == name && !function.isExternal())
        found = function;
      return WalkResult::skip();
    });
  return found;
}

static llvm::Expected<SmallVector<Attribute>>
parseInputs(ArrayRef<std::string> texts, FunctionOpInterface function) {
  if (texts.size() != function.getNumArguments())
    return llvm::createStringError(
        formatv("@{0} takes {1}; give one --input for each", function.getName(),
                countOf(function.getNumArguments(), "argument")));
  MLIRContext *context = function.getContext();
  std::string complaint;
  ScopedDiagnosticHandler handler(
      context, [&](Diagnostic &diagnostic) { complaint = diagnostic.str(); });
  SmallVector<Attribute> inputs;
  for (auto [text, type] : llvm::zip(texts, function.getArgumentTypes())) {
    Attribute input = parseAttribute(text, context);
    // The type may be left out.
    if (!isInputFor(input, type) && !StringRef(text).contains(':'))
      input = parseAttribute(text + " : " + spell(type), context);
    // MLIR has no `1` or `inf` for a float, but counterexamples do.
    if (double number = 0; !isInputFor(input, type) && isa<FloatType>(type) &&
                           llvm::to_float(text, number))
      input = FloatAttr::get(type, number);
    if (!isInputFor(input, type))
      return llvm::createStringError(
          formatv("--input '{0}' is no constant of type {1}{2}", text,
                  spell(type), input ? "" : ": " + complaint));
    inputs.push_back(input);
  }
  return inputs;
}

static void addError(Outcome &outcome, const OpenText &file, Offset offset,
                     StringRef message) {
  outcome.code = Unclean;
  outcome.messages += file.describe(offset) + ": " + formatError(message);
}

static Outcome runFile(Job &job, const Options &options) {
  OpenText &file = job.getOriginal();
  Outcome outcome;
  for (const Problem &problem : file.document.getProblems())
    addError(outcome, file, problem.range.begin, problem.message);
  if (outcome.code != Clean)
    return outcome;
  StringRef name = options.function;
  name.consume_front("@");
  FunctionOpInterface function = findFunction(file.document, name);
  if (!function)
    return Outcome::failure(job.input.name + " defines no function @" + name);

  auto inputs = parseInputs(options.inputs, function);
  if (!inputs)
    return Outcome::failure(toString(inputs.takeError()));
  llvm::raw_string_ostream out(outcome.text);
  if (std::optional<Note> failure =
          runWatched(file.document, function, *inputs, out, defaultRunFuel))
    addError(outcome, file, failure->range.begin, failure->message);
  return outcome;
}

ExitCode runProgram(const Options &options, const DialectRegistry &registry) {
  return runOnOneFile(options, registry,
                      [&](Job &job) { return runFile(job, options); });
}

} // namespace tlsp::cli
