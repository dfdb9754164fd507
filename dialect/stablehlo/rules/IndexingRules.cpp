// The constraints of `gather` and `scatter`, which mirror each other.

#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/ReductionRules.h"

using namespace mlir;

namespace tlsp::hlo {
namespace {
struct NamedDims {
  StringRef name;
  Numbers dims;
};

/// How `slices`, a gather's result or a scatter's update, lie in `operand`.
struct Indexing {
  Value operand, indices, slices;
  NamedDims window, collapsed, batching, indexBatching, indexMap;
  int64_t vectorDim;

  bool check(Constraints &c) const;
  /// Pairs each dim of `slices` that lies in the window with the operand's.
  SmallVector<std::pair<int64_t, int64_t>> pairWindowDims() const;
};
} // namespace

bool Indexing::check(Constraints &c) const {
  int64_t indexRank = rankOf(indices);
  int64_t named =
      window.dims.size() + collapsed.dims.size() + batching.dims.size();
  c.need(named == rankOf(operand),
         {window.name, ", ", collapsed.name, " and ", batching.name,
          " to have one entry in all for each dim of ", operand, " (",
          rankOf(operand), "), but they have ", named});
  c.need(vectorDim >= 0 && vectorDim <= indexRank,
         {"index_vector_dim to be from 0 to the rank of ", indices, " (",
          indexRank, "), but it is ", vectorDim});
  if (!c)
    return false;
  Size vectorSize = vectorDim < indexRank ? dim(indices, vectorDim) : 1;
  c.need(Constraints::compute(vectorSize).value_or(indexMap.dims.size()) ==
             std::ssize(indexMap.dims),
         {"the length of ", indexMap.name, " (", indexMap.dims.size(),
          ") to equal ", vectorSize});
  c.rank(slices, window.dims.size() + indexRank - (vectorDim < indexRank));

  c.dimsIn(window.name, window.dims, slices);
  c.dimsIn(batching.name, batching.dims, operand);
  for (const NamedDims &list : {window, collapsed, batching})
    c.sorted(list.name, list.dims);
  for (const NamedDims &list : {collapsed, indexMap}) {
    c.dimsIn(list.name, list.dims, operand);
    for (int64_t dim : list.dims)
      c.need(!llvm::is_contained(batching.dims, dim),
             {list.name, " and ", batching.name,
              " to share no dim, but both have ", dim});
  }
  c.dimsIn(indexBatching.name, indexBatching.dims, indices);
  c.need(!llvm::is_contained(indexBatching.dims, vectorDim),
         {indexBatching.name, " not to have index_vector_dim"});
  c.count(indexBatching.name, indexBatching.dims.size(), batching.dims.size());
  for (auto [own, other] : llvm::zip(batching.dims, indexBatching.dims))
    c.equal(dim(operand, own), dim(indices, other));

  for (int64_t index = 0, from = 0; index < rankOf(slices); ++index) {
    if (llvm::is_contained(window.dims, index))
      continue;
    from += from == vectorDim;
    c.equal(dim(slices, index), dim(indices, from++));
  }
  return bool(c);
}

SmallVector<std::pair<int64_t, int64_t>> Indexing::pairWindowDims() const {
  SmallVector<std::pair<int64_t, int64_t>> pairs;
  for (int64_t index : llvm::seq(rankOf(operand)))
    if (!llvm::is_contained(collapsed.dims, index) &&
        !llvm::is_contained(batching.dims, index))
      pairs.emplace_back(window.dims[pairs.size()], index);
  return pairs;
}

static void constrainGather(Constraints &c, Operation *op, GatherDimsAttr dims,
                            ArrayRef<Size> sizes) {
  Value operand = op->getOperand(0), result = op->getResult(0);
  Indexing indexing{
      operand,
      op->getOperand(1),
      result,
      {"offset_dims", dims.getOffsetDims()},
      {"collapsed_slice_dims", dims.getCollapsedSliceDims()},
      {"operand_batching_dims", dims.getOperandBatchingDims()},
      {"start_indices_batching_dims", dims.getStartIndicesBatchingDims()},
      {"start_index_map", dims.getStartIndexMap()},
      dims.getIndexVectorDim()};
  c.sameElements(result, operand); // C23
  if (!indexing.check(c))          // C1-C8, C10, C11, C13-C19
    return;
  for (auto [index, size] : llvm::enumerate(sizes)) { // C21
    c.atMost(0, size);
    c.atMost(size, dim(operand, index));
  }
  for (const NamedDims &list : {indexing.collapsed, indexing.batching})
    for (int64_t index : list.dims) // C9, C12
      c.need(Constraints::compute(sizes[index]).value_or(1) <= 1,
             {"a slice size of at most 1 in ", list.name, ", but dim ", index,
              " has ", sizes[index]});

  for (auto [own, source] : indexing.pairWindowDims())
    c.equal(dim(result, own), sizes[source]); // C22
}

void GatherOp::constrain(Constraints &c) {
  c.perDim("'slice_sizes'", getSliceSizes(), getOperand()); // C20
  constrainGather(c, *this, getDimensionNumbers(), Shape(getSliceSizes()));
}

void DynamicGatherOp::constrain(Constraints &c) {
  c.listOf(getSliceSizes(), rankOf(getOperand()));
  Shape sizes;
  for (int64_t index : llvm::seq(rankOf(getOperand())))
    sizes.push_back(Size::element(getSliceSizes(), index));
  constrainGather(c, *this, getDimensionNumbers(), sizes);
}

void ScatterOp::constrain(Constraints &c) {
  if (!c.need(getNumOperands() >= 3 && getNumOperands() % 2, // C5
              {"inputs, indices, and an update for each input"}))
    return;
  Value input = getInputs()[0], update = getUpdates()[0];
  for (auto [otherInput, otherUpdate] :
       llvm::drop_begin(llvm::zip(getInputs(), getUpdates()))) {
    c.sameShape(otherInput, input);   // C1
    c.sameShape(otherUpdate, update); // C3
  }
  ScatterDimsAttr dims = getScatterDimensionNumbers();
  Indexing indexing{
      input,
      getScatterIndices(),
      update,
      {"update_window_dims", dims.getUpdateWindowDims()},
      {"inserted_window_dims", dims.getInsertedWindowDims()},
      {"input_batching_dims", dims.getInputBatchingDims()},
      {"scatter_indices_batching_dims", dims.getScatterIndicesBatchingDims()},
      {"scatter_dims_to_operand_dims", dims.getScatterDimsToOperandDims()},
      dims.getIndexVectorDim()};
  if (!indexing.check(c)) // C2, C4, C7-C22
    return;
  for (auto [own, target] : indexing.pairWindowDims())
    c.atMost(dim(update, own), dim(input, target));
  // C6, C23, C25
  constrainReducer(c, getUpdateComputation(), getInputs(), getResults());
  constrainReducer(c, getUpdateComputation(), getUpdates(), getResults());
  for (auto [result, own] : llvm::zip(getResults(), getInputs()))
    c.sameShape(result, own); // C24
}

// The specification has dropped it, and StableHLO checks only its types.
void TorchIndexSelectOp::constrain(Constraints &) {}

} // namespace tlsp::hlo
