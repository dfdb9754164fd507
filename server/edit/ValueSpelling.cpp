#include "server/edit/ValueSpelling.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "mlir/IR/OpImplementation.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

std::string Spelling::getUse() const {
  return count > 1 ? (name + "#" + Twine(number)).str() : name.str();
}

bool tlsp::isNumbered(StringRef name) {
  return name.size() > 1 && llvm::isDigit(name[1]);
}

Spelling tlsp::getWrittenSpelling(const Document &document, Value value) {
  NameRef definition = value ? Document::getDefinition(value) : NameRef();
  if (!definition)
    return {};
  Spelling spelling{definition.getRange().in(document.getText())};
  if (auto result = dyn_cast<OpResult>(value)) {
    spelling.count = std::max(definition.name->number, 1u);
    spelling.number = result.getResultNumber() -
                      cast<OpResult>(definition.name->value).getResultNumber();
  }
  return spelling;
}

/// The name of the one group that held all results of the op that `op`
/// continues. It stands for all results of `op`, however many.
static StringRef findWholeGroup(const Document &document, const Draft &draft,
                                Operation *op) {
  Operation *predecessor = draft.getPredecessor(op);
  if (!predecessor || predecessor->getName() != op->getName() ||
      predecessor->getNumResults() < 2)
    return {};
  Spelling first = getWrittenSpelling(document, predecessor->getResult(0));
  return first.count == predecessor->getNumResults() ? first.name : "";
}

SmallVector<Spelling, 1> tlsp::inheritSpellings(const Document &document,
                                                const Draft &draft,
                                                Operation *op) {
  StringRef group = findWholeGroup(document, draft, op);
  SmallVector<Spelling, 1> spellings;
  for (Value result : op->getResults())
    spellings.push_back(
        {group.empty()
             ? getWrittenSpelling(document, draft.getPredecessor(result)).name
             : group});
  for (MutableArrayRef<Spelling> rest = spellings; !rest.empty();) {
    unsigned count = 1;
    while (rest[0] && count < rest.size() && rest[count].name == rest[0].name)
      ++count;
    for (unsigned number = 0; number < count; ++number)
      rest[number] = {rest[number].name, number, count};
    rest = rest.drop_front(count);
  }
  return spellings;
}

std::string Naming::formatResults(Operation *op) {
  std::string text;
  for (Value result : op->getResults()) {
    Spelling spelling = getSpelling(result);
    if (spelling.number > 0 || !spelling)
      continue;
    text += text.empty() ? "" : ", ";
    text += spelling.name;
    if (spelling.count > 1)
      text += ":" + std::to_string(spelling.count);
  }
  return text.empty() ? text : text + " = ";
}

std::string Naming::suggestName(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return "%arg";
  // A cycle of casts has no end to take a name from.
  if (isAnyCast(op) && !isShapeCast(op->getOperand(0).getDefiningOp())) {
    StringRef source = getSpelling(op->getOperand(0)).name;
    if (!source.empty() && !isNumbered(source))
      return (source + "_cast").str();
  }
  std::string name = op->getName().getStringRef().rsplit('.').second.str();
  if (auto named = dyn_cast<OpAsmOpInterface>(op))
    named.getAsmResultNames([&](Value result, StringRef own) {
      if (result == value && !own.empty())
        name = own;
    });
  for (char &c : name)
    if (!llvm::isAlnum(c) && c != '-')
      c = '_';
  return (name.empty() || llvm::isDigit(name[0]) ? "%v" : "%") + name;
}
