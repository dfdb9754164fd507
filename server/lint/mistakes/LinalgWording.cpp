// Which operands of a linalg op disagree, by its indexing maps.

#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "server/lint/mistakes/ErrorWording.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using linalg::LinalgOp;
using llvm::formatv;

namespace tlsp {
namespace {

using Worded = std::optional<ErrorWording>;

/// MLIR builds an op's maps from its attributes, and takes those on trust.
bool hasSoundMaps(LinalgOp op) {
  if (op->getNumRegions() != 1 || op->getRegion(0).empty())
    return false;
  StringRef name = op->getName().stripDialect();
  if (!llvm::is_contained({"transpose", "broadcast", "reduce", "map"}, name))
    return op->getNumOperands() > 0;
  if (op->getNumOperands() < 2 ||
      !llvm::all_of(op->getOperandTypes(),
                    llvm::IsaPred<RankedTensorType, MemRefType>))
    return false;
  int64_t first = cast<ShapedType>(op->getOperandTypes().front()).getRank();
  int64_t last = cast<ShapedType>(op->getOperands().back().getType()).getRank();
  if (auto order = op->getAttrOfType<DenseI64ArrayAttr>("permutation"))
    return !order.empty() && order.size() == last &&
           isPermutationVector(order.asArrayRef());
  auto dims = op->getAttrOfType<DenseI64ArrayAttr>("dimensions");
  if (!dims)
    return name == "map";
  int64_t rank = name == "reduce" ? first : last, previous = -1;
  for (int64_t dim : dims.asArrayRef())
    if (dim >= rank || dim <= std::exchange(previous, dim))
      return false;
  return true;
}

class LinalgWording {
public:
  LinalgWording(const Document &document, LinalgOp op)
      : document(document), op(op), noun(op->getName().stripDialect()) {}

  Worded find() {
    if (Worded wording = compareResults())
      return wording;
    if (!hasSoundMaps(op) || !op.getIndexingMaps() ||
        !llvm::all_of(op.getIndexingMaps(), llvm::IsaPred<AffineMapAttr>))
      return std::nullopt;
    maps = op.getIndexingMapsArray();
    if (maps.size() != op->getNumOperands())
      return ErrorWording{formatv("this {0} has {1}, but {2}", noun,
                                  countOf(op->getNumOperands(), "operand"),
                                  countOf(maps.size(), "indexing map"))};
    if (Worded wording = compareRanks())
      return wording;
    for (AffineMap map : maps)
      if (map.getNumDims() != op.getNumLoops() || map.getNumSymbols())
        return std::nullopt;
    if (Worded wording = compareSizes())
      return wording;
    return compareReach();
  }

private:
  struct Dim {
    Value value;
    size_t index = 0;

    int64_t getSize() const { return getShape(value)[index]; }
  };

  static ArrayRef<int64_t> getShape(Value value) {
    if (isa<RankedTensorType, MemRefType>(value.getType()))
      return cast<ShapedType>(value.getType()).getShape();
    return {};
  }
  std::string describe(Dim dim) const {
    return formatv("dim {0} of {1} is {2}", dim.index,
                   document.getSpelling(dim.value), dim.getSize());
  }
  ErrorWording about(ArrayRef<Value> values, std::string message) const {
    ErrorWording wording{std::move(message)};
    for (auto [index, value] : llvm::enumerate(values))
      if (!llvm::is_contained(values.take_front(index), value))
        noteDefinition(document, value, wording);
    return wording;
  }

  Worded compareResults();
  Worded compareRanks();
  Worded compareSizes();
  Worded compareReach();

  const Document &document;
  LinalgOp op;
  StringRef noun;
  SmallVector<AffineMap> maps;
  /// For each loop, the first dim that gives its size.
  SmallVector<Dim> loops;
};

Worded LinalgWording::compareResults() {
  auto tensors = llvm::filter_to_vector(op.getDpsInits(), [](Value init) {
    return isa<TensorType>(init.getType());
  });
  if (tensors.size() != op->getNumResults())
    return ErrorWording{formatv(
        "this {0} has {1}, but {2} in its outs; each of those gives one result",
        noun, countOf(op->getNumResults(), "result"),
        countOf(tensors.size(), "tensor"))};
  for (auto [init, type] : llvm::zip(tensors, op->getResultTypes()))
    if (init.getType() != type && !differOnlyInForeign(init.getType(), type))
      return about(init, formatv("the result is written as {0}, but it has the "
                                 "type of {1} in outs, which is {2}",
                                 spell(type), document.getSpelling(init),
                                 spell(init.getType())));
  return std::nullopt;
}

Worded LinalgWording::compareRanks() {
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps))
    if (size_t rank = getShape(operand).size();
        rank != map.getNumResults() &&
        isa<RankedTensorType, MemRefType>(operand.getType()))
      return about(operand,
                   formatv("{0} has {1}, but the {2} indexes it with "
                           "{3}, as {4}",
                           document.getSpelling(operand), countOf(rank, "dim"),
                           noun, map.getNumResults(), map));
  return std::nullopt;
}

Worded LinalgWording::compareSizes() {
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  loops.resize(kinds.size());
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps)) {
    for (auto [index, size] : llvm::enumerate(getShape(operand))) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(index));
      if (!loop || ShapedType::isDynamic(size))
        continue;
      Dim dim{operand, index}, &first = loops[loop.getPosition()];
      if (!first.value)
        first = dim;
      if (first.getSize() == size)
        continue;
      constexpr auto reduction = utils::IteratorType::reduction;
      bool reduces = kinds[loop.getPosition()] == reduction;
      std::string role =
          reduces && llvm::count(kinds, reduction) == 1
              ? "reduction"
              : formatv("{0}loop {1}", reduces ? "reduction " : "", loop).str();
      return about({first.value, operand},
                   formatv("{0}, but {1}; both are the {2}'s {3}",
                           describe(first), describe(dim), noun, role));
    }
  }
  return std::nullopt;
}

/// An index such as a convolution's `d1 * 2 + d4`.
Worded LinalgWording::compareReach() {
  SmallVector<int64_t> last;
  for (Dim loop : loops) {
    if (!loop.value || loop.getSize() == 0)
      return std::nullopt;
    last.push_back(loop.getSize() - 1);
  }
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps)) {
    for (auto [index, size] : llvm::enumerate(getShape(operand))) {
      AffineExpr expression = map.getResult(index);
      if (ShapedType::isDynamic(size) || !expression.isPureAffine())
        continue;
      int64_t reach = map.getSubMap(index).compose(last).front();
      if (reach < size)
        continue;
      SmallVector<Value> involved{operand};
      std::string causes;
      for (auto [position, loop] : llvm::enumerate(loops)) {
        if (!expression.isFunctionOfDim(position))
          continue;
        involved.push_back(loop.value);
        causes += formatv("{0} {1} (d{2})", causes.empty() ? ", since" : " and",
                          describe(loop), position);
      }
      return about(involved,
                   formatv("{0}, but the {1} needs {2}: it indexes that dim "
                           "with {3}{4}",
                           describe({operand, index}), noun, reach + 1,
                           expression, causes));
    }
  }
  return std::nullopt;
}

} // namespace

Worded rewordLinalg(const Document &document, Statement &statement) {
  auto op = dyn_cast<LinalgOp>(statement.op);
  // In the generic form, even the operands' groups and the attributes that the
  // op's parser makes may be wrong.
  if (!op ||
      statement.getOpNameRange().in(document.getText()).starts_with("\""))
    return std::nullopt;
  return LinalgWording(document, op).find();
}

} // namespace tlsp
