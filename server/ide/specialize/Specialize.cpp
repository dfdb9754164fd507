// Callees are copied in the text, so that a copy has the author's names and
// comments. Each level of copies takes one round, and the types take the last.

#include "server/ide/specialize/Specialize.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/specialize/Substitution.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/evaluate/ValueChecker.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/edit/Originals.h"
#include "server/fix/EditTransaction.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/specialize/RemainingSizes.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

Linter &Revised::getLinter() {
  if (!linter && !getEdits().empty()) {
    text = applyEdits(original.document.getText(), getEdits());
    document.emplace(original.document.getWorkspace(), text);
    linter.emplace(*document, original.canonicalizer, original.settings);
    linter->cores = original.cores;
  }
  return linter ? *linter : original;
}

void Revised::apply(ArrayRef<TextEdit> edits) {
  chain.append(getLinter().document.getText(), edits);
  linter.reset();
  document.reset();
}

Note Revised::mapBack(Note note) const {
  note.range = {chain.mapBack(note.range.begin), chain.mapBack(note.range.end)};
  return note;
}

namespace {

/// One reading of the text. It ends in copies, in new types, or in a refusal.
class CarryRound {
public:
  CarryRound(Linter &linter, ArrayRef<NameBinding> names, Carry carry);

  Specialized run();

  bool hasCopied = false;
  /// The starts of the functions that still have a `?`.
  std::vector<Offset> openFunctions;

private:
  std::optional<Note> findObstacle();
  std::optional<Note> checkCall(ShapeAnalysis &analysis, Operation *call) const;
  std::vector<TextEdit> copyCallees(ArrayRef<CalleeSplit> splits) const;
  Specialized retype(BoundProgram &program);
  Specialized substituteTypes();
  Specialized write(const Draft &draft, std::vector<Note> notes);
  std::optional<Note> compareValues(BoundProgram &program);
  Note blame(Operation *op, const Twine &what) const;

  Linter &linter;
  Document &document;
  SoundView view;
  DocumentSymbols symbols;
  Carry carry;
  std::vector<ValueBinding> bindings;
  FunctionOpInterface function;
  SmallVector<Operation *> calls;
};

} // namespace

CarryRound::CarryRound(Linter &linter, ArrayRef<NameBinding> names, Carry carry)
    : linter(linter), document(linter.document),
      view(document, document.getStatementAt(names.front().name).getSection()),
      symbols(document, &linter), carry(carry) {
  for (auto [name, type, number] : names)
    bindings.push_back(
        {document.getValue(document.getNameAt(name)), type, number});
  if (Value first = bindings.front().value)
    function = first.getParentRegion()->getParentOfType<FunctionOpInterface>();
}

Note CarryRound::blame(Operation *op, const Twine &what) const {
  return {
      UnitContext::getRange(op),
      (document.getFullOpName(*getNearestStatement(op)) + " " + what).str()};
}

std::optional<Note> CarryRound::checkCall(ShapeAnalysis &analysis,
                                          Operation *call) const {
  if (call->getName().getStringRef() != "func.call" ||
      function->isAncestor(call) || !function->getParentOp()->isAncestor(call))
    return blame(call, "would have to change too, and cannot");
  for (auto [value, type, number] : bindings) {
    if (!type && !number)
      continue;
    Value passed = call->getOperand(cast<BlockArgument>(value).getArgNumber());
    std::string name = document.getSpelling(value);
    if (number && analysis.getNumber(Quantity::element(passed, 0)) != number)
      return blame(call, formatv("may pass another number than {0} for {1}",
                                 *number, name));
    if (Type tight = analysis.getTightType(passed);
        type && failed(verifyCompatibleShape(tight, type)))
      return blame(call, formatv("passes a {0} for {1}, which would be a {2}",
                                 spell(tight), name, spell(type)));
  }
  return std::nullopt;
}

std::optional<Note> CarryRound::findObstacle() {
  Range range = getNearestStatement(function)->getRange();
  for (const Problem &problem : document.getProblems())
    if (range.contains(problem.range))
      return Note{problem.range, "fix this error first: " + problem.message};
  for (const ValueBinding &binding : bindings)
    if (Type type = binding.value.getType();
        binding.type && binding.type != type && hasBounds(type))
      return Note{UnitContext::getRange(binding.value),
                  "a size in a type with bounds cannot be set"};
  auto users = symbols.findUsers(function);
  if (!users || function->getName().getStringRef() != "func.func")
    return blame(function, "may have users that we cannot see or change, so "
                           "its signature must stay");
  if (carry == Carry::Substitute)
    return std::nullopt;
  calls = *users;
  ShapeAnalysis analysis(symbols);
  analysis.trustFormulas();
  for (Operation *call : calls)
    if (std::optional<Note> conflict = checkCall(analysis, call))
      return conflict;
  return std::nullopt;
}

std::vector<TextEdit>
CarryRound::copyCallees(ArrayRef<CalleeSplit> splits) const {
  StringRef text = document.getText();
  llvm::StringSet<> taken;
  for (Operation &op : function->getParentRegion()->getOps())
    if (Statement *statement = Document::getStatement(&op))
      taken.insert(getSymbolName(document, *statement));
  std::vector<TextEdit> edits;
  for (const CalleeSplit &split : splits) {
    Statement &callee = *Document::getStatement(split.callee);
    NameRef symbol = getSymbol(callee);
    Range range = callee.getRange();
    std::string copies, name;
    auto rename = [&](NameRef mention) -> TextEdit {
      Attribute plain = StringAttr::get(split.callee->getContext(), name);
      return {mention.getRange(),
              spell(getText(document, mention).starts_with("@")
                        ? FlatSymbolRefAttr::get(cast<StringAttr>(plain))
                        : plain)};
    };
    unsigned number = 0;
    for (ArrayRef<Operation *> group : split.copies) {
      do
        name = formatv("{0}_{1}", getSymbolName(document, callee), ++number);
      while (!taken.insert(name).second);
      copies += (getLineBreak(text) + getIndent(text, range.begin)).str() +
                applyEdits(text, range, rename(symbol));
      for (Statement *call : llvm::map_range(group, getNearestStatement))
        for (Name &mention : call->names)
          if (mention.id == symbol.name->id)
            edits.push_back(rename({call, &mention}));
    }
    Range rest = {range.end, findLineEnd(text, range.end)};
    Offset end = Lexer(text, rest).nextCode().kind == TokenKind::End
                     ? rest.end
                     : range.end;
    edits.push_back({{end, end}, copies});
  }
  normalizeEdits(text, edits);
  return edits;
}

/// A program that is small, and that the evaluator knows, runs before and
/// after.
std::optional<Note> CarryRound::compareValues(BoundProgram &program) {
  constexpr size_t maxOps = 400;
  size_t count = 0;
  auto isInReach = [&](Operation *op) {
    return ++count <= maxOps && (isa<FunctionOpInterface>(op) ||
                                 op->hasTrait<OpTrait::IsTerminator>() ||
                                 eval::canEvaluate(op))
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  if (llvm::any_of(bindings, [](auto &each) { return each.number; }) ||
      llvm::any_of(program.functions, [&](Operation *copy) {
        return program.draft.getOriginal(copy)
            ->walk(isInReach)
            .wasInterrupted();
      }))
    return std::nullopt;
  auto findAfter = [&](Operation *call) { return program.getCallee(call); };
  auto findBefore = [&](Operation *call) -> Operation * {
    auto callee = dyn_cast_or_null<FunctionOpInterface>(
        symbols.findCallee(cast<CallOpInterface>(call)));
    return callee && callee.isPrivate() && !callee.isExternal() ? callee
                                                                : nullptr;
  };
  eval::Judgement judgement =
      eval::ValueChecker().checkFunction(function, program.entry,
                                         {.before = {.findCallee = findBefore},
                                          .after = {.findCallee = findAfter}});
  if (judgement.verdict != eval::Verdict::Changed)
    return std::nullopt;
  return blame(function, "would compute other values with the new types");
}

Specialized CarryRound::retype(BoundProgram &program) {
  auto getName = [&](Value value) { return document.getSpelling(value); };
  if (auto contradiction = findContradiction(program, getName))
    return {blame(contradiction->op, contradiction->message)};
  foldSizeArithmetic(program);
  carrySizes(program, /*onlyReached=*/carry == Carry::Reached);
  if (auto rejection = findRejection(program))
    return {blame(rejection->op, rejection->message)};
  Specialized result;
  for (Operation *call : adaptCalls(program, calls))
    result.notes.push_back(
        blame(call, "now casts its operands, which must have the new sizes"));
  if ((result.refusal = compareValues(program)))
    return result;
  for (Operation *copy : program.functions)
    if (carry == Carry::Everywhere && hasDynamicSizes(copy))
      openFunctions.push_back(getOffset(program.draft.getOriginal(copy)));
  return write(program.draft, std::move(result.notes));
}

Specialized CarryRound::substituteTypes() {
  Draft draft(function->getParentOp());
  if (auto contradiction = substitute(draft, function, bindings, symbols))
    return {blame(contradiction->op, contradiction->message)};
  std::vector<Note> notes;
  auto isBound = [&](Value value) {
    return llvm::any_of(bindings,
                        [&](auto &each) { return each.value == value; });
  };
  for (auto other : function->getParentRegion()->getOps<FunctionOpInterface>())
    if (other.isPublic() && !other.isExternal())
      for (Value argument : other.getArguments())
        if (Type type = draft.getCurrent(argument).getType();
            type != argument.getType() && !isBound(argument))
          notes.push_back({UnitContext::getRange(argument),
                           formatv("{0} of @{1} had to become a {2}",
                                   document.getSpelling(argument),
                                   other.getName(), spell(type))});
  return write(draft, std::move(notes));
}

Specialized CarryRound::write(const Draft &draft, std::vector<Note> notes) {
  Specialized result = {.notes = std::move(notes)};
  Statement &unit = *Document::getStatement(function);
  llvm::Error error = linter.buildWatched(unit, draft).moveInto(result.edits);
  if (!error)
    error = linter.checkWatched(result.edits, &draft);
  if (error)
    return {Note{unit.getOpNameRange(), toString(std::move(error))}};
  return result;
}

Specialized CarryRound::run() {
  if (!function)
    return {Note{{}, "sizes are carried only through functions that verify"}};
  Specialized result;
  auto work = [&] {
    if ((result.refusal = findObstacle()))
      return llvm::Error::success();
    if (carry == Carry::Substitute) {
      result = substituteTypes();
      return llvm::Error::success();
    }
    BoundProgram program(function, bindings, symbols);
    std::vector<CalleeSplit> splits =
        findCalleeSplits(program, /*onlyReached=*/carry == Carry::Reached);
    hasCopied = !splits.empty();
    result =
        hasCopied ? Specialized{.edits = copyCallees(splits)} : retype(program);
    return llvm::Error::success();
  };
  Statement &unit = *Document::getStatement(function);
  if (llvm::Error error = linter.runWatched(
          Phase::Rewrite, linter.getKey(unit) + 1,
          unit.getSection().range.size(), "the specialization",
          [&]() -> llvm::Error { return work(); }))
    return {Note{unit.getOpNameRange(), toString(std::move(error))}};
  return result;
}

Specialized carryThrough(Revised &revised, std::vector<NameBinding> bindings,
                         Carry carry) {
  Specialized result;
  std::vector<Offset> open;
  for (bool goesOn = true; goesOn;) {
    {
      CarryRound round(revised.getLinter(), bindings, carry);
      result = round.run();
      goesOn = round.hasCopied;
      open = std::move(round.openFunctions);
    }
    if (result.refusal)
      return {revised.mapBack(*result.refusal)};
    for (Note &note : result.notes)
      note = revised.mapBack(note);
    OffsetMap offsets(result.edits, 0);
    for (NameBinding &binding : bindings)
      binding.name = offsets.toNew(binding.name);
    for (Offset &function : open)
      function = offsets.toNew(function);
    revised.apply(result.edits);
  }
  if (!open.empty())
    for (Note &note : explainRemainingSizes(revised.getLinter(), open))
      result.notes.push_back(revised.mapBack(note));
  result.edits = revised.getEdits();
  return result;
}

} // namespace tlsp
