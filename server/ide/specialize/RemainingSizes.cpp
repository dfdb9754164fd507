#include "server/ide/specialize/RemainingSizes.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/specialize/Stages.h"
#include "dialect/ir/ShapeTypes.h"
#include "server/edit/Originals.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static void forEachDynamic(Operation *function,
                           function_ref<void(Value)> visit) {
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    forEachValue(op, [&](Value value) {
      if (isTensorOrMemRef(value.getType()) &&
          !cast<ShapedType>(value.getType()).hasStaticShape())
        visit(value);
    });
  });
}

bool hasDynamicSizes(Operation *function) {
  bool found = false;
  forEachDynamic(function, [&](Value) { found = true; });
  return found;
}

/// For a value whose sizes are known: the op that keeps them out of its type.
static Note blameOp(const Document &document, Value value) {
  Operation *op = value.getDefiningOp();
  if (isAnyCast(op) && !value.use_empty())
    op = *value.getUsers().begin();
  if (!op)
    op = value.getParentBlock()->getParentOp();
  return {UnitContext::getRange(op),
          formatv("{0} {1}", document.getFullOpName(*getNearestStatement(op)),
                  isUnchecked(op) ? "is not checked, so its types must stay"
                                  : "cannot have a more static type here")};
}

static SmallVector<Note, 1> findReasons(SectionSizes &sizes, Value value) {
  if (!hasDynamicSize(value))
    return {{UnitContext::getRange(value), "the rank is not known"}};
  SmallVector<Note, 1> reasons;
  for (Quantity size : getOpenQuantities(value)) {
    const Formula *formula = sizes.analysis.getFormula(size);
    if (formula->getConstant()) {
      reasons.push_back(blameOp(sizes.wording.document, value));
    } else if (formula->lost) {
      reasons.push_back(sizes.wording.describeLoss(size));
      reasons.back().message.insert(0, "the size is ");
    } else {
      for (const SizeSymbol *input : formula->getSymbols()) {
        reasons.push_back(sizes.wording.describeInput(*input));
        auto function = Value(input->quantity.value)
                            .getParentRegion()
                            ->getParentOfType<FunctionOpInterface>();
        reasons.back().message +=
            function && function.isPrivate()
                ? ", and is neither set nor known from all its uses"
                : ", and is not set";
      }
    }
  }
  return reasons;
}

std::vector<Note> explainRemainingSizes(Linter &linter,
                                        ArrayRef<Offset> functions) {
  constexpr size_t maxNamed = 3;
  const Document &document = linter.document;
  SectionSizes sizes(document,
                     document.getStatementAt(functions.front()).getSection(),
                     &linter);
  struct Group {
    Range first;
    SetVector<Value> values;
  };
  std::map<std::string, Group> groups;
  for (Offset function : functions)
    forEachDynamic(document.getStatementAt(function).op, [&](Value value) {
      if (Document::getDefinition(value))
        for (Note &reason : findReasons(sizes, value))
          groups.try_emplace(reason.message, reason.range)
              .first->second.values.insert(value);
    });
  std::vector<Note> notes;
  for (const auto &[reason, group] : groups) {
    ArrayRef<Value> named = group.values.getArrayRef().take_front(maxNamed);
    std::string names =
        llvm::join(llvm::map_to_vector(
                       named, [&](Value v) { return document.getSpelling(v); }),
                   ", ");
    if (size_t more = group.values.size() - named.size())
      names += formatv(" and {0} more", more);
    notes.push_back({group.first, "a `?` remains in " + names + ": " + reason});
  }
  llvm::stable_sort(
      notes, [](const Note &a, const Note &b) { return a.range < b.range; });
  return notes;
}

} // namespace tlsp
