#include "server/ide/lit/FileCheck.h"
#include "dialect/ir/Foreign.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Operation.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/lit/CheckLines.h"
#include "server/ide/preview/CompilerPipeline.h"
#include "server/ide/preview/Pipeline.h"
#include "server/lint/Linter.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

static constexpr StringRef localScopeFlag = "mlir-print-local-scope",
                           unregisteredFlag = "allow-unregistered-dialect";

bool tlsp::canWriteChecks(const RunLine &line) {
  return !line.checkPrefix.empty() &&
         llvm::all_of(line.otherFlags, isHarnessFlag);
}

/// "-LABEL" for `// CHECK-LABEL: ...`, "" for a plain one, and nothing for any
/// other comment.
static std::optional<StringRef> getDirective(StringRef comment,
                                             StringRef prefix) {
  StringRef word = comment.ltrim("/ \t").split(':').first;
  if (!comment.contains(':') || !word.consume_front(prefix))
    return std::nullopt;
  StringRef kind = word.split('{').first;
  bool isKnown =
      kind.starts_with("-COUNT-") ||
      llvm::is_contained(
          {"", "-LABEL", "-SAME", "-NEXT", "-DAG", "-NOT", "-EMPTY"}, kind);
  return isKnown ? std::optional(kind) : std::nullopt;
}

static std::vector<Token> findDirectives(StringRef text, Range range,
                                         StringRef prefix) {
  std::vector<Token> found;
  Lexer lexer(text, range);
  for (Token token = lexer.next(); token.kind != TokenKind::End;
       token = lexer.next())
    if (token.kind == TokenKind::Comment && getDirective(token.text, prefix))
      found.push_back(token);
  return found;
}

static bool mentionsWord(StringRef comment, StringRef name) {
  Lexer lexer(comment.split(':').second);
  for (Token token = lexer.next(); token.kind != TokenKind::End;
       token = lexer.next())
    if (unquote(token.text.ltrim('@')) == name)
      return true;
  return false;
}

/// Whether only comment lines stand between the two offsets.
static bool adjoins(StringRef text, Offset from, Offset to) {
  llvm::SmallVector<StringRef> lines;
  text.slice(from, to).split(lines, '\n');
  return lines.size() < 3 ||
         llvm::none_of(
             ArrayRef(lines).drop_front().drop_back(),
             [](StringRef line) { return line.trim().empty(); });
}

/// Authors put a function's lines above it, in it, or below it. They start at
/// its label if it has one, and otherwise touch it.
std::vector<Range> tlsp::findCheckLines(const Linter &linter,
                                        Statement &function, StringRef prefix) {
  StringRef text = linter.document.getText();
  std::string name = getSymbolName(linter.document, function);
  const Body &body = *function.parent;
  size_t index = function.getIndex();
  Range own = function.getRange(), around = body.getRange();
  if (index > 0)
    around.begin = body.statements[index - 1]->getRange().end;
  if (index + 1 < body.statements.size())
    around.end = body.statements[index + 1]->getBegin();

  enum { Nobody, Ours, Another } owner = Nobody;
  std::vector<Range> lines;
  for (const Token &comment : findDirectives(text, around, prefix)) {
    bool isInside = own.contains(comment.begin),
         isBelow = comment.begin >= own.end;
    if (getDirective(comment.text, prefix) == "-LABEL" ||
        (isBelow && comment.text.contains("func") &&
         comment.text.contains('@')))
      owner = mentionsWord(comment.text, name) ? Ours : Another;
    else if (isInside && owner == Another)
      owner = Nobody;
    bool touches = isBelow ? adjoins(text, own.end, comment.begin)
                           : adjoins(text, comment.end(), own.begin);
    // Past a blank line, what is above the next function is likely its own.
    bool leadsNext = isBelow && !touches &&
                     index + 1 < body.statements.size() &&
                     adjoins(text, comment.end(), around.end);
    if (isInside || (owner == Ours && !leadsNext) ||
        (owner == Nobody && touches && !comment.text.contains("[[$")))
      lines.push_back(comment.range());
  }
  return lines;
}

/// The names that the op's statement defines, in the order of the text.
static std::vector<std::string> getAuthorsNames(const Document &document,
                                                mlir::Operation *op) {
  std::vector<std::string> names;
  Statement *statement = Document::getStatement(op->getLoc());
  if (statement && statement->op &&
      statement->op->getNumResults() == op->getNumResults())
    for (Name &name : statement->names)
      if (name.definesValue())
        names.push_back(getText(document, {statement, &name}).str());
  return names;
}

static llvm::Expected<std::vector<std::string>>
describeFunction(const Document &document, mlir::Operation *module,
                 mlir::Operation *function, const RunLine &run) {
  mlir::OpPrintingFlags flags;
  flags.useLocalScope(llvm::is_contained(run.otherFlags, localScopeFlag));
  mlir::AsmState::LocationMap places;
  mlir::AsmState state(module, flags, &places);
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  module->print(stream, state);

  std::vector<PrintedLine> all;
  for (StringRef line : llvm::split(printed, '\n'))
    all.push_back({line});
  function->walk([&](mlir::Operation *op) {
    if (auto place = places.find(op); place != places.end())
      all[place->second.first - 1].names = getAuthorsNames(document, op);
  });
  ArrayRef<PrintedLine> lines =
      ArrayRef(all).drop_front(places[function].first - 1);
  std::string closer = getIndent(lines.front().text, 0).str() + "}";
  size_t size = 1;
  if (lines.front().text.ends_with("{"))
    while (size < lines.size() && !lines[size++].text.starts_with(closer))
      ;
  lines = lines.take_front(size);
  for (const PrintedLine &line : lines)
    if (respellForeign(line.text) != line.text)
      return llvm::createStringError(
          "the function has an attribute or type of an unknown dialect, so how "
          "it prints is not known");
  return makeCheckLines(lines, run.checkPrefix);
}

/// Unless the RUN line says otherwise, its tool knows the dialects that we do
/// not, and may fold or print their ops in its own way. mlir-opt may know
/// `test`, and does not know StableHLO.
static bool isPredictable(const Document &document, Statement &section,
                          const RunLine &line) {
  bool allowsUnknown = llvm::is_contained(line.otherFlags, unregisteredFlag);
  bool predictable =
      llvm::none_of(document.getProblems(), [&](const Problem &problem) {
        return section.getRange().contains(problem.range);
      });
  section.walk([&](Statement &statement) {
    predictable &= statement.state == Statement::State::Parsed;
    if (statement.op && !statement.op->isRegistered())
      predictable &= allowsUnknown &&
                     statement.op->getName().getDialectNamespace() != "test";
    else if (statement.op)
      predictable &= !hlo::isBuiltIn(statement.op->getDialect());
  });
  return predictable;
}

/// With its line, if nothing else is on that.
static Range widenForRemoval(StringRef text, Range comment) {
  Offset begin = text.take_front(comment.begin).rtrim(" \t").size();
  if (begin > findLineStart(text, comment.begin))
    return {begin, comment.end};
  return toWholeLines(text, comment);
}

static llvm::Expected<std::vector<std::string>>
describeByCompiler(Linter &linter, Statement &function, const RunLine &line) {
  Statement *section = &function.getSection();
  auto answers = runInCompiler(linter, section, line.getCompilerFlags());
  if (!answers)
    return answers.takeError();
  if (!answers->front().isAccepted)
    return llvm::createStringError(
        describeRejection(linter, *section, answers->front()));
  StringRef printed =
      findFunctionIn(answers->front().output, linter.document, function);
  if (printed.empty())
    return llvm::createStringError("the passes remove " +
                                   describe(linter.document, function));
  std::vector<PrintedLine> lines;
  for (StringRef text : llvm::split(printed.rtrim(), '\n'))
    lines.push_back({text});
  return makeCheckLines(lines, line.checkPrefix);
}

static llvm::Expected<std::vector<std::string>>
describeByOwnPasses(Linter &linter, Statement &function, const RunLine &line) {
  Document &document = linter.document;
  Statement &section = function.getSection();
  if (!isPredictable(document, section, line))
    return llvm::createStringError("this chunk has errors, StableHLO or "
                                   "unknown ops, so its output is not known");

  SoundView view(document, section);
  const Limits &limits = linter.settings.limits;
  auto result = runPipeline(document, section, line.getPipeline(), limits);
  if (!result)
    return result.takeError();
  mlir::Operation *op = findFunctionIn(*result, document, function);
  if (!op)
    return llvm::createStringError("the passes remove " +
                                   describe(document, function));

  Watch::Task task(document.getWorkspace().watch, Phase::Print, 0,
                   limits.getFoldMs(section.range.size()));
  return describeFunction(document, *result->module, op, line);
}

llvm::Expected<std::vector<TextEdit>>
tlsp::writeChecks(Linter &linter, Statement &function, const RunLine &line) {
  auto checks = takesRunLines(linter)
                    ? describeByCompiler(linter, function, line)
                    : describeByOwnPasses(linter, function, line);
  if (!checks)
    return checks.takeError();
  StringRef text = linter.document.getText();
  Offset begin = function.getBegin(), lineStart = findLineStart(text, begin);
  StringRef indent = getIndent(text, begin), lineBreak = getLineBreak(text);
  std::string comments;
  for (const std::string &comment : *checks)
    comments += (indent + comment + lineBreak).str();

  std::vector<TextEdit> edits;
  for (Range old : findCheckLines(linter, function, line.checkPrefix))
    edits.push_back({widenForRemoval(text, old), ""});
  // Where the old ones were, so that other comments keep their places.
  if (!edits.empty() && edits.front().range.end <= lineStart &&
      findLineStart(text, edits.front().range.begin) ==
          edits.front().range.begin)
    edits.front().text = comments;
  else
    edits.insert(edits.begin(), {{lineStart, lineStart}, comments});
  return edits;
}
