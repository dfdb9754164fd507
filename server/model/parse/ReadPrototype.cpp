#include "server/model/parse/ReadPrototype.h"
#include "llvm/ADT/DenseSet.h"

using namespace mlir;
using namespace tlsp;

/// The value name that starts where the parser located something.
static std::optional<unsigned> findName(const Statement &statement,
                                        const Fragment &fragment,
                                        Location location) {
  Offset offset = fragment.locate(location);
  const Name *name = llvm::partition_point(
      statement.names, [&](const Name &n) { return n.range.begin < offset; });
  if (name == statement.names.end() || name->range.begin != offset ||
      name->kind != Name::Kind::Value || name->role == Name::Role::Result)
    return std::nullopt;
  return name - statement.names.begin();
}

SmallVector<unsigned, 2> tlsp::findTargets(const Statement &statement) {
  llvm::SmallDenseSet<uint64_t> seen;
  for (const Name &name : statement.names)
    if (name.kind == Name::Kind::Block && name.role != Name::Role::Use)
      seen.insert(name.id);
  SmallVector<unsigned, 2> targets;
  for (auto [index, name] : llvm::enumerate(statement.names))
    if (name.kind == Name::Kind::Block && seen.insert(name.id).second)
      targets.push_back(index);
  return targets;
}

static bool readHoles(Operation &op, size_t count, Prototype &prototype) {
  prototype.holes.resize(count);
  size_t found = 0;
  for (Region &region : op.getRegions()) {
    if (!region.hasOneBlock() || region.front().empty())
      continue;
    Block &block = region.front();
    std::optional<unsigned> index = Fragment::getHoleIndex(block.front());
    if (!index)
      continue;
    if (*index >= count || !block.front().use_empty())
      return false;
    block.front().erase();
    Prototype::Hole &hole = prototype.holes[*index];
    hole.region = region.getRegionNumber();
    if (!block.empty()) {
      if (!llvm::hasSingleElement(block) || block.front().getNumOperands())
        return false;
      hole.implicitTerminator = &block.front();
      block.front().moveBefore(&prototype.storage, prototype.storage.end());
    }
    ++found;
  }
  return found == count;
}

bool tlsp::readOp(Region &parsed, const Fragment &fragment,
                  const Statement &statement, Prototype &prototype) {
  Operation &op = parsed.front().front();
  if (!readHoles(op, statement.bodies.size(), prototype))
    return false;

  SmallVector<unsigned, 2> targets = findTargets(statement);
  for (BlockOperand &successor : op.getBlockOperands()) {
    size_t number =
        std::distance(parsed.begin(), successor.get()->getIterator());
    prototype.successors.push_back(targets[number - 1]);
    successor.set(prototype.targets.emplace_back(new Block).get());
  }
  op.moveBefore(&prototype.storage, prototype.storage.end());
  prototype.op = &op;

  bool namesAll = true;
  // An operand is given by name, though its op may also name an argument so.
  op.walk([&](Operation *user) {
    for (OpOperand &operand : user->getOpOperands()) {
      Value value = operand.get();
      Operation *producer = value.getDefiningOp();
      bool isPlaceholder = producer && !producer->getBlock();
      if (isPlaceholder ||
          (user == &op && value.getParentBlock() != &prototype.storage)) {
        auto name = findName(statement, fragment, value.getLoc());
        namesAll &= name.has_value();
        Value input =
            prototype.storage.addArgument(value.getType(), value.getLoc());
        prototype.inputs.push_back(name.value_or(0));
        if (isPlaceholder)
          value.replaceAllUsesWith(input);
        else
          operand.set(input);
      }
      prototype.captures |=
          user != &op && operand.get().getParentBlock() == &prototype.storage;
    }
  });

  // A region that the parser made up may locate its arguments at the operands.
  llvm::SmallDenseSet<uint64_t> operands;
  for (unsigned input : prototype.inputs)
    operands.insert(statement.names[input].id);
  for (Region &region : op.getRegions()) {
    bool isMadeUp = !region.empty() && !region.front().empty();
    for (BlockArgument argument : region.getArguments())
      if (auto name = findName(statement, fragment, argument.getLoc()))
        if (!isMadeUp || !operands.contains(statement.names[*name].id))
          prototype.arguments.push_back(
              {*name, region.getRegionNumber(), argument.getArgNumber()});
  }
  return namesAll;
}

void tlsp::readLabel(Region &parsed, const Fragment &fragment,
                     const Statement &statement, Prototype &prototype) {
  for (BlockArgument argument : parsed.getArguments()) {
    prototype.types.push_back(argument.getType());
    if (auto name = findName(statement, fragment, argument.getLoc()))
      prototype.arguments.push_back({*name, 0, argument.getArgNumber()});
  }
}
