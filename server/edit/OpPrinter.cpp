#include "server/edit/OpPrinter.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/StandIn.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// How far a printer looks into the regions that it is told to skip. That of a
/// function looks only at the arguments.
constexpr unsigned glanceDepth = 3;

/// A copy of an op inside one that defines all it uses. MLIR numbers every
/// value of the op that holds those it prints, so this must be small.
class Isolated {
public:
  /// The ops `depth` levels down are copied without what is in their regions.
  Isolated(Operation *op, unsigned depth) {
    OperationState state(op->getLoc(), StandInOp::getOperationName());
    Block &entry = state.addRegion()->emplaceBlock();
    holder = Operation::create(state);
    for (Block *successor : op->getSuccessors())
      if (!copies.contains(successor))
        copies.map(successor, &holder->getRegion(0).emplaceBlock());
    entry.push_back(copy(op, depth));
    // An op may use its own result, which then comes from outside too.
    for (Value result : op->getResults())
      if (llvm::is_contained(op->getOperands(), result))
        copies.erase(result);
    for (Operation *original : originals)
      for (OpOperand &operand : original->getOpOperands()) {
        Value value = operand.get();
        if (!copies.contains(value))
          copies.map(value, entry.addArgument(value.getType(), op->getLoc()));
        copies.lookup(original)->setOperand(operand.getOperandNumber(),
                                            copies.lookup(value));
      }
  }
  Isolated(const Isolated &) = delete;
  ~Isolated() { holder->erase(); }

  Operation *holder;
  IRMapping copies;
  /// Those that are copied, parents first.
  SmallVector<Operation *> originals;

private:
  Operation *copy(Operation *op, unsigned depth) {
    originals.push_back(op);
    Operation *made = op->cloneWithoutRegions(copies);
    if (depth == 0)
      return made;
    for (auto [from, to] : llvm::zip(op->getRegions(), made->getRegions())) {
      for (Block &block : from) {
        copies.map(&block, &to.emplaceBlock());
        for (BlockArgument argument : block.getArguments())
          copies.map(argument, to.back().addArgument(argument.getType(),
                                                     argument.getLoc()));
      }
      if (isa<FunctionOpInterface>(op) && depth <= glanceDepth)
        continue;
      for (Operation &inner : from.getOps())
        copies.lookup(inner.getBlock())->push_back(copy(&inner, depth - 1));
    }
    return made;
  }
};

/// Goes through the printer's text and puts the right names in. The printer
/// reuses names in sibling regions, so they are learnt op by op.
class Renamer {
public:
  Renamer(Operation *root, Naming &naming, const PrintOptions &options)
      : root(root), naming(naming), options(options),
        isolated(root,
                 options.flags.shouldSkipRegions() ? glanceDepth : UINT_MAX),
        state(isolated.holder,
              OpPrintingFlags(options.flags)
                  .useLocalScope()
                  .assumeVerified()
                  .printUniqueSSAIDs(),
              &places) {}

  std::string run() {
    llvm::raw_string_ostream stream(printed);
    isolated.copies.lookup(root)->print(stream, state);
    for (Operation *op : isolated.originals)
      if (places.contains(isolated.copies.lookup(op)))
        starts.push_back(op);
    llvm::stable_sort(starts, [&](Operation *a, Operation *b) {
      return getLine(a) < getLine(b);
    });
    ArrayRef<Operation *> rest = starts;
    unsigned number = 1;
    for (StringRef line : llvm::split(printed, '\n')) {
      Operation *op = nullptr;
      for (; !rest.empty() && getLine(rest.front()) <= number;
           rest = rest.drop_front())
        learn(op = rest.front());
      ++number;
      if (!op || op == root || !options.isHidden || !options.isHidden(op))
        addLine(line, op);
    }
    return respellForeign(StringRef(result).rtrim());
  }

private:
  unsigned getLine(Operation *op) const {
    return places.lookup(isolated.copies.lookup(op)).first;
  }

  template <typename Entity>
  std::string getPrintedName(Entity entity) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    if constexpr (std::is_pointer_v<Entity>)
      isolated.copies.lookup(entity)->printAsOperand(stream, state);
    else
      isolated.copies.lookup(entity).printAsOperand(stream, state);
    return name;
  }

  void learn(Operation *op) {
    for (Value operand : op->getOperands())
      values[getPrintedName(operand)] = operand;
    for (Block *successor : op->getSuccessors())
      blocks[getPrintedName(successor)] = successor;
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        for (Value argument : block.getArguments())
          values[getPrintedName(argument)] = argument;
        if (!region.hasOneBlock() && !options.flags.shouldSkipRegions())
          blocks[getPrintedName(&block)] = &block;
      }
    }
    if (op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock())
      learnInlineOp(op->getRegion(0).front());
  }

  /// vector.mask prints its first op as a part of its own line.
  void learnInlineOp(Block &block) {
    if (!block.empty() &&
        !places.contains(isolated.copies.lookup(&block.front())))
      for (Value operand : block.front().getOperands())
        values[getPrintedName(operand)] = operand;
  }

  std::string rename(const Token &token) {
    if (token.kind == TokenKind::Value)
      if (Value value = values.lookup(token.text))
        return naming.getSpelling(value).getUse();
    if (token.kind == TokenKind::Block)
      if (Block *block = blocks.lookup(token.text))
        return naming.getLabel(block);
    return "";
  }

  /// Adds what comes before the op's operands, and returns the rest.
  StringRef addHead(StringRef line, Operation *op) {
    result += line.take_while([](char c) { return c == ' '; });
    line = line.ltrim();
    if (op->getNumResults())
      line = line.split(" = ").second;
    if (op != root || options.withResults)
      result += naming.formatResults(op);
    std::string name = options.getOpName ? options.getOpName(op) : "";
    result += name;
    return name.empty() ? line : line.drop_front(Lexer(line).next().end());
  }

  void addLine(StringRef line, Operation *op) {
    if (op)
      line = addHead(line, op);
    Lexer lexer(line);
    Offset done = 0, end = 0;
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
      end = token.end();
      if (std::string name = rename(token); !name.empty()) {
        result += line.slice(done, token.begin);
        result += name;
        done = end;
      }
    }
    result += line.slice(done, end);
    result += '\n';
  }

  Operation *root;
  Naming &naming;
  const PrintOptions &options;
  Isolated isolated;
  AsmState::LocationMap places;
  AsmState state;
  std::string printed, result;
  /// The ops that start a line.
  SmallVector<Operation *> starts;
  llvm::StringMap<Value> values;
  llvm::StringMap<Block *> blocks;
};
} // namespace

std::string tlsp::printOp(Operation *op, Naming &naming,
                          const PrintOptions &options) {
  return Renamer(op, naming, options).run();
}
