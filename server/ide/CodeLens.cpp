#include "server/ide/CodeLens.h"
#include "server/ide/ShortText.h"
#include "server/ide/lit/RunLine.h"
#include "server/ide/preview/ProgramRun.h"
#include "server/lint/Linter.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;

static constexpr size_t maxTitleSize = 80;

/// Empty if nothing folds.
static std::string summarize(const UnitReport &report) {
  std::vector<std::string> parts;
  if (report.castsFolded > 0)
    parts.push_back(count(report.castsFolded, "cast") +
                    (report.castsFolded == 1 ? " folds" : " fold"));
  if (report.opsAfter != report.opsBefore)
    parts.push_back(count(report.opsBefore, "op") +
                    (report.opsBefore == 1 ? " becomes " : " become ") +
                    std::to_string(report.opsAfter));
  bool changes = llvm::any_of(report.facts, [](const ValueFact &fact) {
    return !fact.after.empty() || fact.erased;
  });
  return parts.empty() && changes ? "Canonicalization changes this"
                                  : llvm::join(parts, ", ");
}

static void addRuns(Statement &statement, std::vector<CodeLens> &lenses) {
  if (canRunAlone(statement))
    lenses.push_back(
        {statement.getOpNameRange(), "Run", "", CodeLens::Kind::Run});
  // A module with values of its own is one unit, with all of its functions.
  if (statement.op && statement.op->hasTrait<mlir::OpTrait::SymbolTable>())
    for (const auto &body : statement.bodies)
      for (const auto &inner : body->statements)
        addRuns(*inner, lenses);
}

/// The trailer of a crash reproducer names the passes that crashed.
static void addReproducer(llvm::StringRef text, const Statement &trailer,
                          std::vector<CodeLens> &lenses) {
  Lexer lexer(text, trailer.getRange());
  bool isInside = false;
  for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
    isInside |= token.text == "mlir_reproducer";
    if (!isInside || token.text != "pipeline" || !lexer.next().is(':'))
      continue;
    std::string pipeline = unquote(lexer.next().text);
    if (!pipeline.empty())
      lenses.push_back({token.range(), "Preview the reproducer's pipeline",
                        std::move(pipeline)});
    return;
  }
}

static void addSectionLenses(const Document &document, const Statement &section,
                             std::vector<CodeLens> &lenses) {
  llvm::StringRef text = document.getText();
  if (Offset begin = section.getBegin();
      !document.getDumpTitle(section).empty())
    lenses.push_back({.range = {begin, findLineEnd(text, begin)},
                      .kind = CodeLens::Kind::Section});
  for (const auto &statement : section.bodies.front()->statements)
    if (statement->kind == Statement::Kind::Resources)
      addReproducer(text, *statement, lenses);
}

std::vector<CodeLens> tlsp::getCodeLenses(const Linter &linter,
                                          FindReport findReport,
                                          llvm::ArrayRef<RunVerdict> verdicts) {
  std::vector<CodeLens> lenses;
  for (const RunLine &line : readRunLines(linter)) {
    std::string flags = llvm::join(line.passFlags, " ");
    if (!flags.empty())
      lenses.push_back({line.range, "Preview " + shorten(flags, maxTitleSize),
                        line.getPipeline()});
    if (line.runsFileCheck() && !verdicts.empty())
      lenses.push_back({line.range, verdicts.consume_front().describe(), "",
                        CodeLens::Kind::Verdict});
  }
  for (const auto &section : linter.document.getSections())
    addSectionLenses(linter.document, *section, lenses);
  for (Statement *unit : linter.document.getUnits()) {
    const UnitReport *report = findReport(*unit);
    std::string title = report && report->complete ? summarize(*report) : "";
    if (!title.empty())
      lenses.push_back({unit->getOpNameRange(), std::move(title)});
    addRuns(*unit, lenses);
  }
  return lenses;
}
