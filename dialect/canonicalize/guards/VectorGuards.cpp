#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace tlsp;

static bool isInsideMask(Operation *op) {
  return hasName(op->getParentOp(), "vector.mask");
}

static Value getMask(Operation *transfer) {
  return isInsideMask(transfer)
             ? transfer->getParentOp()->getOperand(0)
             : cast<VectorTransferOpInterface>(transfer).getMask();
}

const Guard guards::writeBackIsMasked = {
    "vector.transfer_write", "fold", Fault::Kind::WrongValue,
    "it ignores a mask, and takes the write for a copy of all that was read",
    [](Operation *write) {
      Operation *read =
          getProducer(write->getOperand(0), "vector.transfer_read");
      if (!read)
        return false;
      if (read->getOperand(0) != write->getOperand(1))
        return getMask(read) || getMask(write);
      return getMask(read) && getMask(read) != getMask(write);
    }};

const Guard guards::readIsInsideMask = {
    "vector.transfer_read", "fold", Fault::Kind::WrongValue,
    "it ignores the vector.mask around the read", isInsideMask};

const Guard guards::transferIsInsideMask = {
    "vector.transfer_", "TransferReadAfterWriteToBroadcast|FoldWaw",
    Fault::Kind::WrongValue, "it ignores the vector.mask around the transfer",
    isInsideMask};

const Guard guards::vectorIndexIsNegative = {
    "vector.extract|vector.insert", "fold", Fault::Kind::Crash,
    "it indexes a constant with -1", [](Operation *op) {
      bool extracts = hasName(op, "vector.extract");
      if (!extracts && !hasName(op, "vector.insert"))
        return false;
      size_t vectors = extracts ? 1 : 2;
      auto indices = op->getOperands().drop_front(vectors);
      auto indexed =
          getConstant<DenseElementsAttr>(op->getOperand(vectors - 1));
      return indexed && !(extracts && indexed.isSplat()) &&
             llvm::all_of(op->getOperands(), getConstant<Attribute>) &&
             llvm::any_of(indices, [](Value index) {
               auto value = getConstant<IntegerAttr>(index);
               return value && value.getValue().isAllOnes();
             });
    }};
