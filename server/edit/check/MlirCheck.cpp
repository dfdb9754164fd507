// The document only tells which text MLIR may be able to read.

#include "server/edit/check/MlirCheck.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "server/edit/TextEdits.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

namespace {
struct Rejection {
  std::string message;
  /// Counts from 1; 0 if it is not known.
  unsigned line;
};
} // namespace

/// Ops that stand `apart` from their module are verified one by one.
static std::optional<Rejection> askMlir(MLIRContext &context,
                                        const std::string &text, bool apart) {
  constexpr StringLiteral fileName = "<edited>";
  std::optional<Rejection> rejection;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (!rejection && diagnostic.getSeverity() == DiagnosticSeverity::Error) {
      auto place = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
      rejection = {getMessage(diagnostic),
                   place && place.getFilename() == fileName ? place.getLine()
                                                            : 0};
    }
  });
  ParserConfig config(&context, /*verifyAfterParse=*/!apart);
  auto module = parseSourceString<ModuleOp>(text, config, fileName);
  if (module && apart)
    for (Operation &op : *module->getBody())
      (void)verify(&op);
  return rejection;
}

/// MLIR would stop at a byte order mark, and go on in a comment behind a CR.
static std::string clean(std::string text) {
  llvm::replace(text, '\r', '\n');
  if (StringRef(text).starts_with(byteOrderMark))
    text.erase(0, byteOrderMark.size());
  return text;
}

static bool isReadable(Statement &scope) {
  bool readable = true;
  scope.walk([&](Statement &statement) {
    readable &=
        statement.state == Statement::State::Parsed && !statement.unverified;
  });
  return readable;
}

namespace {
class SectionCheck {
public:
  SectionCheck(const Document &document, Statement &section,
               ArrayRef<TextEdit> edits)
      : document(document), text(document.getText()), section(section),
        edits(edits) {}

  llvm::Error run(ArrayRef<Statement *> units, bool mendsErrors) {
    bool isDump = !document.getDumpTitle(section).empty();
    if (!isDump && isReadable(section))
      return compare(getCode(edits), [&] { return getCode({}); }, false);
    if (!isDump && mendsErrors)
      if (llvm::Error error = checkEditedLines())
        return error;
    SmallVector<Statement *> edited;
    for (Statement *unit : units)
      if (!getEditsIn(edits, unit->getRange()).empty() && isReadable(*unit))
        edited.push_back(unit);
    if (edited.empty() || edited[0] == &section)
      return llvm::Error::success();
    return compare(
        excerpt(edited, edits), [&] { return excerpt(edited, {}); }, true);
  }

private:
  std::optional<Rejection> ask(std::string code, bool apart) const {
    return askMlir(document.getWorkspace().context, clean(std::move(code)),
                   apart);
  }
  static llvm::Error refuse(const Rejection &rejection) {
    return llvm::createStringError("MLIR would reject the result: " +
                                   rejection.message);
  }

  llvm::Error compare(std::string after, function_ref<std::string()> before,
                      bool apart) const {
    std::optional<Rejection> rejection = ask(std::move(after), apart);
    if (rejection && !ask(before(), apart))
      return refuse(*rejection);
    return llvm::Error::success();
  }

  /// The body without a trailer, whose data no verifier reads.
  tlsp::Range getCodeRange() const {
    Body &body = *section.bodies[0];
    tlsp::Range range = body.getRange();
    if (!body.statements.empty() &&
        body.statements.back()->kind == Kind::Resources)
      range.end = body.statements.back()->getBegin();
    return range;
  }
  std::string getCode(ArrayRef<TextEdit> applied) const {
    return applyEdits(text, getCodeRange(),
                      getEditsIn(applied, getCodeRange()));
  }

  /// The aliases, new ones too, and the units.
  std::string excerpt(ArrayRef<Statement *> units,
                      ArrayRef<TextEdit> applied) const {
    std::string code;
    auto add = [&](Statement *statement) {
      tlsp::Range range = statement->getRange();
      code += applyEdits(text, range, getEditsIn(applied, range)) + "\n";
    };
    llvm::for_each(document.getAliases(section), add);
    for (const TextEdit &edit : applied)
      if (edit.range.empty() && StringRef(edit.text).ltrim().starts_with("#") &&
          startsLine(text, edit.range.begin) &&
          getIndent(text, edit.range.begin).empty())
        code += edit.text + "\n";
    llvm::for_each(units, add);
    return code;
  }

  llvm::Error checkEditedLines() const {
    std::string code = getCode(edits);
    llvm::replace(code, '\r', ' ');
    std::optional<Rejection> rejection = ask(code, false);
    if (!rejection)
      return llvm::Error::success();
    ArrayRef<TextEdit> inside = getEditsIn(edits, getCodeRange());
    OffsetMap offsets(inside, getCodeRange().begin);
    for (const TextEdit &edit : inside) {
      Offset at = offsets.toNew(edit.range.begin);
      StringRef line =
          StringRef(code).slice(findLineStart(code, at), findLineEnd(code, at));
      // A comment mends nothing, and MLIR may lack an attribute or type.
      if (!edit.range.empty() && !StringRef(edit.text).contains("//") &&
          line.find_first_of("#!") == StringRef::npos &&
          StringRef(code).take_front(at).count('\n') + 1 == rejection->line)
        return refuse(*rejection);
    }
    return llvm::Error::success();
  }

  const Document &document;
  StringRef text;
  Statement &section;
  ArrayRef<TextEdit> edits;
};
} // namespace

llvm::Error tlsp::checkWithMlir(const Document &document,
                                ArrayRef<TextEdit> edits, bool mendsErrors) {
  std::vector<Statement *> allUnits = document.getUnits();
  ArrayRef<Statement *> units = allUnits;
  for (const auto &section : document.getSections()) {
    ArrayRef<Statement *> own = units.take_while(
        [&](Statement *unit) { return &unit->getSection() == section.get(); });
    units = units.drop_front(own.size());
    ArrayRef<TextEdit> inside = getEditsIn(edits, section->getRange());
    if (!inside.empty())
      if (llvm::Error error =
              SectionCheck(document, *section, inside).run(own, mendsErrors))
        return error;
  }
  return llvm::Error::success();
}
