#include "server/lint/rules/bugs/BlankReads.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "server/analysis/DocumentAnalysis.h"
#include "server/lint/rules/bugs/Suspects.h"

using namespace mlir;

namespace tlsp {

static bool isViewOf(OpOperand &use) {
  return use.getOperandNumber() == 0 &&
         isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tensor::ExtractSliceOp, memref::CastOp, memref::CollapseShapeOp,
             memref::ExpandShapeOp, memref::SubViewOp, memref::TransposeOp,
             memref::AssumeAlignmentOp>(use.getOwner());
}

/// Rather than only carry it along, or merge other data into it.
static bool needsValue(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<arith::SelectOp>(user) ||
      user->getName().getStringRef() == "tosa.select")
    return use.getOperandNumber() == 0;
  if (isa<vector::InsertOp, vector::InsertStridedSliceOp>(user))
    return use.getOperandNumber() == 0;
  // The emulation of narrow integers clears some bits of a word, and sets them.
  return !isa<arith::AndIOp, vector::BitCastOp, vector::ShuffleOp>(user) &&
         !isa<LoopLikeOpInterface>(user) && !isStandIn(user);
}

/// Whether what `reader` gives is needed, and so is what comes of that: a first
/// iteration may compute with an element only to select another.
static bool isNeeded(Operation *reader) {
  constexpr size_t maxOps = 16;
  llvm::SmallSetVector<Operation *, maxOps> computed;
  computed.insert(reader);
  for (size_t next = 0; next < computed.size(); ++next) {
    for (OpOperand &use : computed[next]->getUses()) {
      if (!needsValue(use))
        continue;
      Operation *user = use.getOwner();
      if (!user->hasTrait<OpTrait::Elementwise>() || user->use_empty() ||
          computed.size() == maxOps)
        return true;
      computed.insert(user);
    }
  }
  return false;
}

/// Whether the operand, or its mask, has no element in the first iteration of
/// the loops around it, as the part that earlier iterations wrote has none.
static bool startsEmpty(OpOperand &use, LinearIndices &indices) {
  Operation *op = use.getOwner();
  SmallVector<LinearIndex> sizes;
  if (auto type = dyn_cast<ShapedType>(use.get().getType());
      type && type.hasRank())
    for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
      if (type.isDynamicDim(dim))
        sizes.push_back(indices.getSize(use.get(), dim));
  if (auto transfer = dyn_cast<vector::TransferReadOp>(op)) {
    auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
    Value mask = masking ? masking.getMask() : transfer.getMask();
    if (auto bounds = mask ? mask.getDefiningOp<vector::CreateMaskOp>()
                           : vector::CreateMaskOp())
      for (Value bound : bounds.getOperands())
        sizes.push_back(indices.get(bound));
  }
  while (!sizes.empty() && (op = op->getParentOp()) &&
         !op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    if (auto counters = indices.getCounters(op))
      for (const Counter &counter : *counters)
        for (LinearIndex &size : sizes)
          size = size.substitute(counter.variable, counter.first);
  return llvm::any_of(sizes, [](const LinearIndex &size) {
    return size.getConstant().value_or(1) <= 0;
  });
}

static bool readsElements(linalg::LinalgOp op, OpOperand &use) {
  if (!op.payloadUsesValueFromOperand(&use) ||
      llvm::is_contained(op.getStaticLoopRanges(), 0))
    return false;
  SmallVector<unsigned> yielded = findComputedFrom(op, use, /*surely=*/true);
  // A copy of it is as much a mistake, but an output may be kept as it is.
  if (op.isDpsInput(&use))
    for (OpOperand &copy : op.getBlock()->back().getOpOperands())
      if (copy.get() == op.getMatchingBlockArgument(&use))
        yielded.push_back(copy.getOperandNumber());
  return llvm::any_of(yielded, [&](unsigned result) {
    return result >= op->getNumResults() || !op->getResult(result).use_empty();
  });
}

static bool reads(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return readsElements(structured, use);
  if (isa<memref::CopyOp>(op))
    return use.getOperandNumber() == 0;
  if (isa<memref::AtomicRMWOp>(op))
    return cast<memref::AtomicRMWOp>(op).getKind() !=
           arith::AtomicRMWKind::assign;
  if (isa<tensor::ExtractOp, memref::LoadOp, affine::AffineLoadOp,
          vector::LoadOp, vector::TransferReadOp>(op))
    return isNeeded(op);
  return isa<TensorType>(use.get().getType()) && needsValue(use) &&
         (op->hasTrait<OpTrait::Elementwise>() ||
          (op->getName().getDialectNamespace() == "tosa" &&
           op->hasTrait<OpTrait::ResultsBroadcastableShape>())) &&
         isNeeded(op);
}

/// Whether `op` runs each time that `block` does. Loops are taken to run if
/// their bounds are set in `fixed` or around it.
static bool runsWith(Operation *op, Block *block, Region *fixed,
                     LinearIndices &indices) {
  for (; op->getBlock() != block; op = op->getParentOp()) {
    auto counters = indices.getCounters(op->getParentOp());
    auto runs = [&](const Counter &counter) {
      LinearIndex length = counter.end.minus(counter.first);
      return !length.isLost && length.getConstant().value_or(1) > 0 &&
             llvm::all_of(length.terms, [&](const LinearIndex::Term &term) {
               return Value(term.unknown.value)
                   .getParentRegion()
                   ->isAncestor(fixed);
             });
    };
    if (!counters || !llvm::all_of(*counters, runs))
      return false;
  }
  return true;
}

static SmallVector<BlankRead, 1> findInTensor(Value blank,
                                              LinearIndices &indices) {
  struct Alias {
    Value value;
    OpOperand *firstUse = nullptr;
    /// The body of a loop in whose first iteration alone it is blank.
    Block *body = nullptr;
  };
  SmallVector<BlankRead, 1> found;
  for (SmallVector<Alias> open = {{blank}}; !open.empty();) {
    auto [value, firstUse, body] = open.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *op = use.getOwner();
      OpOperand *first = firstUse ? firstUse : &use;
      if (isViewOf(use)) {
        open.push_back({op->getResult(0), first, body});
      } else if (isa<scf::ForOp, scf::ForallOp, affine::AffineForOp>(op)) {
        Value inner =
            cast<LoopLikeOpInterface>(op).getTiedLoopRegionIterArg(&use);
        if (inner)
          open.push_back({inner, first, body ? body : inner.getParentBlock()});
      } else if (reads(use) && !startsEmpty(use, indices) &&
                 (!body ||
                  runsWith(op, body, body->getParent()->getParentRegion(),
                           indices))) {
        found.push_back({&use, first});
      }
    }
  }
  return found;
}

/// Whether two loads from one buffer are a fixed distance apart.
static bool loadsOtherElement(Operation *a, Operation *b,
                              LinearIndices &indices) {
  auto getIndices = [&](Operation *op) {
    SmallVector<LinearIndex> all;
    if (auto load = dyn_cast<affine::AffineLoadOp>(op))
      for (AffineExpr result : load.getMap().getResults())
        all.push_back(
            indices.get(result, load.getMap(), load.getMapOperands()));
    else
      for (Value operand : op->getOperands())
        if (operand.getType().isIndex())
          all.push_back(indices.get(operand));
    return all;
  };
  SmallVector<LinearIndex> left = getIndices(a), right = getIndices(b);
  return llvm::any_of(llvm::zip(left, right), [](const auto &pair) {
    return std::get<0>(pair)
               .minus(std::get<1>(pair))
               .getConstant()
               .value_or(0) != 0;
  });
}

static SmallVector<BlankRead, 1> findInBuffer(Value blank,
                                              LinearIndices &indices) {
  Block *home = blank.getParentBlock();
  std::optional<BlankRead> first;
  SmallVector<OpOperand *> allReads;
  Offset firstRead = UINT32_MAX, firstWrite = UINT32_MAX;
  // The op of `home` that holds the first of each.
  Operation *reader = nullptr, *writer = nullptr;
  for (SmallVector<std::pair<Value, OpOperand *>> open = {{blank, nullptr}};
       !open.empty();) {
    auto [value, firstUse] = open.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *op = use.getOwner();
      // Other blocks run after this one, and this one allocates anew.
      Operation *holder = home->findAncestorOpInBlock(*op);
      if (!holder || isa<memref::DimOp, memref::DeallocOp>(op))
        continue;
      if (isViewOf(use)) {
        open.emplace_back(op->getResult(0), firstUse ? firstUse : &use);
        continue;
      }
      Offset at = getOffset(op);
      bool isRead = reads(use) && !startsEmpty(use, indices);
      if (isRead)
        allReads.push_back(&use);
      if (isRead && at < firstRead) {
        first = {&use, firstUse ? firstUse : &use};
        firstRead = at;
        reader = holder;
      }
      // Any other use may write it, or hand it to what does.
      if ((!isRead || !hasSingleEffect<MemoryEffects::Read>(op)) &&
          at < firstWrite) {
        firstWrite = at;
        writer = holder;
      }
    }
  }
  if (!first || firstWrite < firstRead ||
      (reader == writer &&
       !runsWith(first->use->getOwner(), home, home->getParent(), indices)))
    return {};
  for (OpOperand *read : allReads)
    if (read->get() != first->use->get() ||
        loadsOtherElement(read->getOwner(), first->use->getOwner(), indices))
      first->elsewhere.push_back(read);
  return {*first};
}

SmallVector<BlankRead, 1> findBlankReads(Value blank, LinearIndices &indices) {
  auto type = cast<ShapedType>(blank.getType());
  if (llvm::is_contained(type.getShape(), 0))
    return {};
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return findInBuffer(blank, indices);
  // An empty sparse tensor is all zeros.
  if (Attribute encoding = tensor.getEncoding();
      encoding && encoding.getDialect().getNamespace() == "sparse_tensor")
    return {};
  return findInTensor(blank, indices);
}

} // namespace tlsp
