#include "server/analysis/ValueOutcomes.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tlsp {

/// Casts can form a cycle, and replacements a chain as long as the function.
static constexpr unsigned maxHops = 16;

static Value getCastSource(Value value) {
  Operation *op = value.getDefiningOp();
  return isShapeCast(op) ? op->getOperand(0) : Value();
}

static size_t countUnknownsOfLayout(MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return 0;
  return llvm::count_if(strides, ShapedType::isDynamic) +
         ShapedType::isDynamic(offset);
}

/// What is known of a value that has both types; `known` if they disagree.
static Type refine(Type known, Type other) {
  auto first = dyn_cast<ShapedType>(known);
  auto second = dyn_cast<ShapedType>(other);
  if (!first || !second || known == other || !second.hasRank() ||
      failed(verifyCompatibleShape(known, other)))
    return known;
  if (!first.hasRank())
    return other;
  SmallVector<int64_t> shape(first.getShape());
  for (auto [size, otherSize] : llvm::zip(shape, second.getShape()))
    if (ShapedType::isDynamic(size))
      size = otherSize;
  auto firstMemRef = dyn_cast<MemRefType>(known);
  auto secondMemRef = dyn_cast<MemRefType>(other);
  bool takesOtherLayout =
      firstMemRef && secondMemRef &&
      countUnknownsOfLayout(secondMemRef) < countUnknownsOfLayout(firstMemRef);
  return (takesOtherLayout ? second : first).clone(shape);
}

void ValueOutcomes::observe(Value original, const Draft &draft) {
  Value current = draft.getCurrent(original);
  if (!current)
    return;
  ValueOutcome seen = {original.getType()};
  Value source = current;
  for (unsigned hop = 0; source && hop < maxHops; ++hop) {
    seen.type = refine(seen.type, source.getType());
    source = getCastSource(source);
  }
  matchPattern(current, m_Constant(&seen.constant));
  // A producer that was rebuilt to take this value in is not what it was.
  Value other = draft.getPredecessor(current);
  if (other && other != original && other.getType() == current.getType())
    seen.replacement = other;
  if (seen.type == original.getType() && !seen.constant && !seen.replacement)
    return;
  ValueOutcome &outcome = outcomes[original];
  if (outcome.type)
    seen.type = refine(seen.type, outcome.type);
  outcome = seen;
}

void ValueOutcomes::observe(Operation *original, const Draft &draft) {
  for (Value result : original->getResults())
    observe(result, draft);
  for (Region &region : original->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        observe(argument, draft);
}

void ValueOutcomes::observe(const Step &step, const Draft &draft) {
  if (step.rewrite.kind == RewriteKind::EraseDead ||
      step.rewrite.kind == RewriteKind::MergeConstant)
    return;
  for (Operation *op : step.touched)
    observe(op, draft);
}

ValueOutcome ValueOutcomes::get(Value original) const {
  ValueOutcome result = {original.getType()};
  bool isSameValue = true;
  Value value = original;
  for (unsigned hop = 0; value && hop < maxHops; ++hop) {
    ValueOutcome outcome = outcomes.lookup(value);
    result.type =
        refine(result.type, outcome.type ? outcome.type : value.getType());
    if (isSameValue && !result.constant)
      result.constant = outcome.constant;
    if (isSameValue && outcome.replacement)
      result.replacement = outcome.replacement;
    isSameValue &= bool(outcome.replacement);
    value = outcome.replacement ? outcome.replacement : getCastSource(value);
  }
  return result;
}

std::string abridgeConstant(Attribute constant) {
  constexpr int64_t maxElements = 16, shownElements = 6;
  constexpr size_t maxBytes = 400;
  std::string text;
  llvm::raw_string_ostream os(text);
  auto dense = dyn_cast<DenseElementsAttr>(constant);
  auto sparse = dyn_cast<SparseElementsAttr>(constant);
  if (dense && !dense.isSplat() && dense.size() > maxElements) {
    os << "dense<[";
    auto element = dense.value_begin<Attribute>();
    for (int64_t i = 0; i < shownElements; ++i, ++element) {
      (*element).print(os, /*elideType=*/true);
      os << ", ";
    }
    os << "... " << dense.size() - shownElements << " more]>";
  } else if (sparse && sparse.getIndices().size() > maxElements) {
    os << "sparse<...>";
  } else {
    constant.print(os, /*elideType=*/true);
  }
  if (text.size() > maxBytes)
    text.replace(maxBytes, std::string::npos, "...");
  return respellForeign(text);
}

} // namespace tlsp
