// A first round of edits makes the text valid again: an argument gets its old
// type back, and a cast leads to any other use. The new types then follow as
// they do for `specialize`.

#include "server/ide/specialize/CarryType.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/specialize/Substitution.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "server/edit/Originals.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/UnitFacts.h"
#include "server/ide/specialize/Specialize.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// Null unless it is a use that states a type.
static Value findUsed(const Document &document, NameRef use) {
  if (!use || use.name->role != Name::Role::Use || !use.name->demanded)
    return nullptr;
  NameRef definition = document.findDefinition(use);
  if (!definition || !definition.statement->prototype)
    return nullptr;
  SmallVector<Value> values = getValues(definition);
  return use.name->number < values.size() ? values[use.name->number] : nullptr;
}

static bool isStale(Value value, Type demanded) {
  return value && value.getType() != demanded &&
         (refines(value.getType(), demanded) ||
          canSubstitute(value.getType(), demanded));
}

bool isStaleUse(const Document &document, Offset offset) {
  NameRef use = document.getNameAt(offset);
  return use && isStale(findUsed(document, use), use.name->demanded) &&
         findFunction(document, *use.statement);
}

/// Where the type of an argument is written, behind its name.
static Range findTypeText(StringRef text, NameRef argument) {
  Lexer lexer(text,
              {argument.getRange().end, argument.statement->getRange().end});
  lexer.nextCode();
  Range range = lexer.nextCode().range();
  int depth = 0;
  for (Token token = lexer.nextCode();
       token.kind != TokenKind::End && (depth || token.is('<'));
       token = lexer.nextCode()) {
    depth += token.is('<') - token.is('>');
    range.end = token.end();
  }
  return range;
}

namespace {
/// The edits that make a function valid, and the bindings that undo them.
struct Truce {
  void revertArgument(Value argument, Type old);
  void castFor(NameRef use, Value value);

  const Document &document;
  bool onlyTightens;
  std::vector<TextEdit> edits;
  /// Their offsets are those of the old text.
  std::vector<NameBinding> bindings;
  /// The bindings of casts, which the old text lacks, by their names.
  std::vector<std::pair<size_t, std::string>> castNames;
  unsigned casts = 0;
};
} // namespace

void Truce::revertArgument(Value argument, Type old) {
  NameRef name = Document::getDefinition(argument);
  edits.push_back({findTypeText(document.getText(), name), spell(old)});
  bindings.push_back({name.getRange().begin, argument.getType()});
}

void Truce::castFor(NameRef use, Value value) {
  StringRef text = document.getText();
  StringRef stem = getStemRange(document, use).in(text);
  std::string name;
  do
    name = formatv("%{0}_cast{1}",
                   llvm::isDigit(stem[1]) ? "v" : stem.drop_front(),
                   casts ? "_" + std::to_string(casts) : "");
  while (++casts && text.contains(name));
  const char *form =
      !onlyTightens ? "builtin.unrealized_conversion_cast {0} : {1} to {2}"
      : isa<RankedTensorType>(use.name->demanded) && isAmongHlo(value)
          ? "stablehlo.convert {0} : ({1}) -> {2}"
      : isa<TensorType>(value.getType()) ? "tensor.cast {0} : {1} to {2}"
                                         : "memref.cast {0} : {1} to {2}";
  Offset begin = use.statement->getBegin();
  edits.push_back(
      {{begin, begin},
       formatv("{0} = {1}{2}{3}", name,
               formatv(form, getText(document, use), spell(value.getType()),
                       spell(use.name->demanded)),
               getLineBreak(text), getIndent(text, begin))});
  for (Name &other : use.statement->names)
    if (other.role == Name::Role::Use && other.id == use.name->id &&
        other.number == use.name->number)
      edits.push_back({NameRef{use.statement, &other}.getRange(), name});
  castNames.emplace_back(bindings.size(), name);
  bindings.push_back({0, onlyTightens ? Type() : value.getType()});
}

llvm::Expected<Rewritten> carryNewTypes(Linter &linter, Offset offset) {
  const Document &document = linter.document;
  if (offset >= document.getText().size() || !isStaleUse(document, offset))
    return llvm::createStringError("this action is not for the present text");
  Statement *function = findFunction(document, document.getStatementAt(offset));
  llvm::MapVector<Value, SmallVector<NameRef>> uses;
  function->walk([&](Statement &statement) {
    for (Name &name : statement.names)
      if (Value value = findUsed(document, {&statement, &name});
          isStale(value, name.demanded))
        uses[value].push_back({&statement, &name});
  });
  Truce truce{document, /*onlyTightens=*/true};
  for (const auto &[value, stale] : uses)
    for (NameRef use : stale)
      truce.onlyTightens &= refines(value.getType(), use.name->demanded);
  for (const auto &[value, stale] : uses) {
    Type old = stale.front().name->demanded;
    if (isFunctionArgument(value) &&
        llvm::all_of(document.findUses(Document::getDefinition(value)),
                     [&](NameRef use) {
                       return !use.name->demanded || use.name->demanded == old;
                     }))
      truce.revertArgument(value, old);
    else
      for (NameRef use : stale)
        truce.castFor(use, value);
  }
  normalizeEdits(document.getText(), truce.edits);
  Revised revised(linter);
  revised.apply(truce.edits);
  OffsetMap offsets(truce.edits, 0);
  for (NameBinding &binding : truce.bindings)
    binding.name = offsets.toNew(binding.name);
  for (const auto &[index, name] : truce.castNames)
    truce.bindings[index].name =
        revised.getLinter().document.getText().find(name + " = ");
  Specialized result =
      carryThrough(revised, truce.bindings,
                   truce.onlyTightens ? Carry::Reached : Carry::Substitute);
  if (result.refusal)
    return llvm::createStringError(formatv(
        "line {0}: {1}",
        document.getText().take_front(result.refusal->range.begin).count('\n') +
            1,
        result.refusal->message));
  return Rewritten{std::move(result.edits), std::move(result.notes)};
}

} // namespace tlsp
