#include "server/lint/rules/bugs/Suspects.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace tlsp {

Suspects::Suspects(UnitContext &context) {
  context.unit.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<tensor::EmptyOp, memref::AllocOp, memref::AllocaOp>(op)) {
      blanks.push_back(op);
    } else if (auto tensor = dyn_cast<bufferization::AllocTensorOp>(op)) {
      if (!tensor.getCopy())
        blanks.push_back(op);
    } else if (isa<tensor::ExtractOp, tensor::InsertOp, memref::LoadOp,
                   memref::StoreOp, memref::AtomicRMWOp, affine::AffineLoadOp,
                   affine::AffineStoreOp, vector::TransferReadOp,
                   vector::TransferWriteOp, tensor::ExtractSliceOp,
                   tensor::InsertSliceOp, tensor::ParallelInsertSliceOp,
                   memref::SubViewOp>(op)) {
      accesses.push_back(op);
    } else if (auto generic = dyn_cast<linalg::GenericOp>(op)) {
      generics.push_back(generic);
    } else if (isa<cf::AssertOp>(op)) {
      for (Block *block = op->getBlock();
           block && asserting.insert(block).second;)
        block = block->getParentOp()->getBlock();
    }
  });
}

SmallVector<unsigned> findComputedFrom(linalg::LinalgOp op, OpOperand &operand,
                                       bool surely) {
  SmallVector<unsigned> yielded;
  if (!op.payloadUsesValueFromOperand(&operand))
    return yielded;
  Block &body = *op.getBlock();
  Value element = op.getMatchingBlockArgument(&operand);
  llvm::SmallSetVector<Value, 8> computed;
  computed.insert(element);
  for (size_t next = 0; next < computed.size(); ++next) {
    for (OpOperand &use : computed[next].getUses()) {
      Operation *user = body.findAncestorOpInBlock(*use.getOwner());
      if (user == &body.back()) {
        if (next > 0)
          yielded.push_back(use.getOperandNumber());
        continue;
      }
      bool mayPassOver =
          user != use.getOwner() || !user->isRegistered() ||
          !isMemoryEffectFree(user) || user->getNumRegions() ||
          (isa<arith::SelectOp>(user) && use.getOperandNumber() > 0);
      if (!surely || !mayPassOver)
        computed.insert_range(user->getResults());
    }
  }
  return yielded;
}

} // namespace tlsp
