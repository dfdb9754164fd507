#include "server/ide/ScopedEdit.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"

using namespace tlsp;
using llvm::Expected;

namespace {
struct Part {
  Range range;
  std::string name;
};
} // namespace

std::optional<EditScope> tlsp::parseEditScope(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<EditScope>>(name)
      .Case("op", EditScope::Op)
      .Case("selection", EditScope::Selection)
      .Case("function", EditScope::Function)
      .Case("file", EditScope::File)
      .Case("fixes", EditScope::Fixes)
      .Default(std::nullopt);
}

Expected<Statement *> tlsp::findFunctionAt(const Document &document,
                                           Offset offset) {
  if (Statement *op = findOpOnLine(document, offset)) {
    if (Statement *function = findFunction(document, *op))
      return function;
    if (Statement *unit = findUnit(document, op->getBegin()))
      return unit;
  }
  return llvm::createStringError("the cursor is not in a function");
}

static Expected<Part> findFunctions(const Document &document, Range range) {
  std::vector<Statement *> found = document.getUnits();
  llvm::erase_if(found, [&](Statement *unit) {
    return unit->getRange().end <= range.begin || range.end <= unit->getBegin();
  });
  if (found.size() > 1)
    return Part{{found.front()->getBegin(), found.back()->getRange().end},
                count(found.size(), "function")};
  auto function = findFunctionAt(
      document, found.empty()
                    ? range.begin
                    : std::max(range.begin, found.front()->getBegin()));
  if (!function)
    return function.takeError();
  return Part{(*function)->getRange(), describe(document, **function)};
}

static Expected<Part> findPart(const Document &document, EditScope scope,
                               Range range) {
  if (scope == EditScope::Function)
    return findFunctions(document, range);
  if (scope == EditScope::Selection) {
    // A selection that ends at the start of a line has none of that line.
    Offset last = std::max(range.begin + 1, range.end) - 1;
    return Part{toWholeLines(document.getText(), {range.begin, last}),
                "the selection"};
  }
  Statement *op = findOpOnLine(document, range.begin);
  if (!op)
    return llvm::createStringError("the cursor is not on an op");
  return Part{op->getRange(), describe(document, *op)};
}

static ScopedEdit summarize(Rewritten rewritten, const std::string &subject) {
  const char *verb = !rewritten.edits.empty()    ? "Canonicalized "
                     : rewritten.leftOut.empty() ? "Nothing to canonicalize in "
                                                 : "Nothing was changed in ";
  return {std::move(rewritten), verb + subject};
}

static Expected<ScopedEdit> compute(Linter &linter, EditScope scope,
                                    Range range) {
  if (scope == EditScope::File)
    return summarize(canonicalize(linter), "the file");
  if (scope == EditScope::Fixes) {
    ScopedEdit result{fixAll(linter)};
    result.summary = !result.edits.empty()
                         ? "Fixed " + count(result.fixed, "finding")
                     : linter.isLitTest()
                         ? "Nothing was fixed, as no fix is safe in a lit test"
                         : "No finding has a safe fix";
    return result;
  }
  Expected<Part> part = findPart(linter.document, scope, range);
  if (!part)
    return part.takeError();
  return summarize(canonicalize(linter, part->range), part->name);
}

Expected<ScopedEdit> tlsp::computeScopedEdit(Linter &linter, EditScope scope,
                                             Range range) {
  Expected<ScopedEdit> result = compute(linter, scope, range);
  if (result && !llvm::all_of(result->edits, [](const TextEdit &edit) {
        return llvm::json::isUTF8(edit.text);
      }))
    return llvm::createStringError("this edit moves bytes that are not UTF-8; "
                                   "make it on the command line");
  return result;
}
