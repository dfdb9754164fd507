#include "dialect/canonicalize/driver/Attempt.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

void Snapshot::take(Operation *root, const Draft &draft) {
  op = root;
  original = draft.getOriginal(root);
  isCast = isShapeCast(root);
  attributes = root->getRawDictionaryAttrs();
  resultTypes.assign(root->result_type_begin(), root->result_type_end());
  operands.clear();
  for (Value value : root->getOperands()) {
    Operand &operand = operands.emplace_back(
        Operand{value, value.getType(), value.getDefiningOp()});
    if (!operand.producer)
      continue;
    operand.producerName = operand.producer->getName().getAsOpaquePointer();
    if (isShapeCast(operand.producer)) {
      operand.castSource = operand.producer->getOperand(0);
      operand.castSourceType = operand.castSource.getType();
      operand.originalCast = draft.getOriginal(operand.producer);
    }
  }
}

size_t Snapshot::getFingerprint() const {
  llvm::hash_code hash = llvm::hash_combine_range(resultTypes);
  for (const Operand &operand : operands)
    hash = llvm::hash_combine(hash, operand.type, operand.producerName,
                              operand.castSourceType);
  return hash;
}

const Removal *Attempt::getRootRemoval() const {
  for (const Removal &removal : llvm::reverse(changes.removed))
    if (removal.address == root.op)
      return &removal;
  return nullptr;
}

Operation *Attempt::getSuccessor() const {
  const Removal *removal = getRootRemoval();
  return removal ? removal->heir : root.op;
}

SmallVector<Operation *> Attempt::getProducers() const {
  llvm::SmallSetVector<Operation *, 8> producers;
  for (const Removal &removal : changes.removed)
    if (!removal.nested)
      producers.insert_range(removal.producers);
  if (!getRootRemoval())
    for (const Snapshot::Operand &operand : root.operands)
      if (operand.producer && draft.getOrigin(operand.producer) &&
          !isMade(operand.producer))
        producers.insert(operand.producer);
  return llvm::to_vector_of<Operation *>(producers);
}

void Attempt::index() {
  made.insert_range(changes.made);
  for (Operation *op : changes.made)
    readValues.insert_range(op->getOperands());
  if (!getRootRemoval())
    readValues.insert_range(root.op->getOperands());
  for (const Removal &removal : changes.removed)
    readValues.insert_range(removal.replacements);
}
