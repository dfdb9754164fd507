#include "server/model/CopyOp.h"

using namespace mlir;

namespace {
class Copier {
public:
  explicit Copier(Location location) : location(location) {}

  Operation *copy(Operation &original) {
    Operation *op = Operation::create(
        location, original.getName(), original.getResultTypes(),
        original.getOperands(), original.getRawDictionaryAttrs(),
        original.getPropertiesStorage(), original.getSuccessors(),
        original.getNumRegions());
    for (auto [from, to] : llvm::zip(original.getRegions(), op->getRegions()))
      for (Block &block : from)
        copyInto(block, to.emplaceBlock());
    return op;
  }

  /// Last, as a use may come before its definition.
  void redirectUses() {
    for (Operation *op : innerOps) {
      for (OpOperand &operand : op->getOpOperands())
        if (Value copy = values.lookup(operand.get()))
          operand.set(copy);
      for (BlockOperand &successor : op->getBlockOperands())
        successor.set(blocks.lookup(successor.get()));
    }
  }

private:
  void copyInto(Block &from, Block &to) {
    blocks[&from] = &to;
    for (BlockArgument argument : from.getArguments())
      values[argument] = to.addArgument(argument.getType(), location);
    for (Operation &original : from) {
      Operation *op = copy(original);
      to.push_back(op);
      innerOps.push_back(op);
      for (OpResult result : original.getResults())
        values[result] = op->getResult(result.getResultNumber());
    }
  }

  Location location;
  llvm::SmallDenseMap<Value, Value, 16> values;
  llvm::SmallDenseMap<Block *, Block *, 2> blocks;
  SmallVector<Operation *, 8> innerOps;
};
} // namespace

Operation *tlsp::copyOp(Operation &original, Location location) {
  Copier copier(location);
  Operation *op = copier.copy(original);
  copier.redirectUses();
  return op;
}
