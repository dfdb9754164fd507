// Syntax of earlier releases of MLIR that has one mechanical successor.

#include "mlir/IR/BuiltinTypes.h"
#include "server/lint/mistakes/Mistake.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static constexpr auto mechanical = Repair::Certainty::Mechanical;

/// The indices that are defined for the statement, and that nothing uses.
static std::vector<std::string> findUnusedIndices(Mistake &mistake) {
  constexpr size_t maxStatements = 64;
  std::vector<std::string> names;
  auto consider = [&](Value value) {
    if (value.getType().isIndex() && value.use_empty())
      names.push_back(mistake.document.getSpelling(value));
  };
  Operation *op = mistake.statement.op;
  llvm::for_each(op->getBlock()->getArguments(), consider);
  Operation *first = op;
  for (size_t count = 0; count < maxStatements && first->getPrevNode(); ++count)
    first = first->getPrevNode();
  for (; first != op; first = first->getNextNode())
    llvm::for_each(first->getResults(), consider);
  return names;
}

/// Nothing tells how several dynamic sizes share one, but whoever wrote the op
/// has often computed them.
static void guessOutputShape(Mistake &mistake, ShapedType result, Offset at) {
  std::vector<std::string> unused = findUnusedIndices(mistake), sizes;
  if (unused.empty() || unused.size() != result.getNumDynamicDims())
    return;
  auto next = unused.begin();
  for (int64_t size : result.getShape())
    sizes.push_back(ShapedType::isDynamic(size) ? *next++
                                                : std::to_string(size));
  std::string shape = "output_shape [" + llvm::join(sizes, ", ") + "]";
  mistake.proposals.push_back(
      {"Add " + shape, Repair::Certainty::Guess, {{{at, at}, " " + shape}}});
}

/// An expansion had at most one dynamic size in each group: what the static
/// ones leave of the source's.
static void computeOutputShape(Mistake &mistake, StringRef dimOp,
                               ArrayAttr groups, Range sourceType,
                               ShapedType result, Offset end) {
  std::vector<std::string> sizes, lines;
  for (int64_t size : result.getShape())
    sizes.push_back(std::to_string(size));
  auto define = [&](StringRef role, const std::string &op) {
    std::string name = mistake.makeName(role);
    lines.push_back(name + " = " + op);
    return name;
  };
  auto defineIndex = [&](StringRef role, int64_t number) {
    return define(role, formatv("arith.constant {0} : index", number));
  };
  ArrayRef<int64_t> rest = result.getShape();
  for (auto [dim, attribute] : llvm::enumerate(groups)) {
    auto group = dyn_cast<ArrayAttr>(attribute);
    if (!group || group.size() > rest.size())
      return;
    ArrayRef<int64_t> own = rest.take_front(group.size());
    rest = rest.drop_front(group.size());
    const int64_t *dynamic = llvm::find(own, ShapedType::kDynamic);
    if (dynamic == own.end())
      continue;
    int64_t factor = 1;
    for (const int64_t &size : own)
      if (&size != dynamic &&
          (size <= 0 || llvm::MulOverflow(factor, size, factor)))
        return;
    std::string axis = defineIndex("axis", dim);
    std::string size = define(
        "dim", formatv("{0} {1}, {2} : {3}", dimOp,
                       mistake.findOperands()[0].getRange().in(mistake.text),
                       axis, sourceType.in(mistake.text)));
    if (factor != 1)
      size = define("size", formatv("arith.divui {0}, {1} : index", size,
                                    defineIndex("factor", factor)));
    sizes[dynamic - result.getShape().begin()] = size;
  }
  mistake.proposals.push_back(
      {"Add the output_shape",
       mechanical,
       {mistake.insertBefore(lines),
        {{end, end}, " output_shape [" + llvm::join(sizes, ", ") + "]"}}});
}

static void addOutputShape(Mistake &mistake) {
  size_t open = mistake.find("["), close = mistake.findCloser(open);
  SmallVector<WrittenType> types = mistake.findTypes();
  SmallVector<NameRef> operands = mistake.findOperands();
  if (close == mistake.none || mistake.find("output_shape") != mistake.none ||
      types.size() != 2 || operands.size() != 1)
    return;
  Offset end = mistake.tokens[close].end();
  auto groups = dyn_cast_if_present<ArrayAttr>(
      mistake.parse({mistake.tokens[open].begin, end}));
  auto result = dyn_cast<ShapedType>(types[1].type);
  if (!groups || !result || !result.hasRank())
    return;
  computeOutputShape(mistake,
                     isa<TensorType>(result) ? "tensor.dim" : "memref.dim",
                     groups, types[0].range, result, end);
  guessOutputShape(mistake, result, end);
}

/// These ops stated only the buffer's type.
static void addTensorType(Mistake &mistake, StringRef newName) {
  SmallVector<WrittenType> types = mistake.findTypes();
  auto buffer =
      types.size() == 1 ? dyn_cast<BaseMemRefType>(types[0].type) : nullptr;
  if (!buffer)
    return;
  Type element = buffer.getElementType();
  std::string tensor = mistake.write(
      buffer.hasRank() ? Type(RankedTensorType::get(buffer.getShape(), element))
                       : UnrankedTensorType::get(element));
  auto [begin, end] = types[0].range;
  mistake.proposals.push_back(
      {("Upgrade to " + newName + " with both types").str(),
       mechanical,
       {{mistake.getBareName(), newName.str()},
        newName.ends_with("to_tensor")
            ? TextEdit{{end, end}, " to " + tensor}
            : TextEdit{{begin, begin}, tensor + " to "}}});
}

/// `linalg.init_tensor [%n, 4]` listed the static sizes too.
static void keepDynamicSizes(Mistake &mistake) {
  size_t close = mistake.findCloser(mistake.find("["));
  if (close == mistake.none)
    return;
  auto sizes = llvm::map_to_vector(mistake.findOperands(), [&](NameRef size) {
    return size.getRange().in(mistake.text);
  });
  mistake.proposals.push_back(
      {"Upgrade to tensor.empty",
       mechanical,
       {{{mistake.getBareName().begin, mistake.tokens[close].end()},
         "tensor.empty(" + llvm::join(sizes, ", ") + ")"}}});
}

void proposeUpgrade(Mistake &mistake) {
  if (mistake.statement.state != Statement::State::Broken)
    return;
  StringRef name = mistake.statement.getOpNameRange().in(mistake.text);
  if (name == "tensor.expand_shape" || name == "memref.expand_shape")
    addOutputShape(mistake);
  else if (name == "bufferization.to_tensor" || name == "memref.tensor_load")
    addTensorType(mistake, "bufferization.to_tensor");
  else if (name == "bufferization.to_buffer" ||
           name == "bufferization.to_memref" || name == "memref.buffer_cast")
    addTensorType(mistake, "bufferization.to_buffer");
  else if (name == "linalg.init_tensor")
    keepDynamicSizes(mistake);
}

} // namespace tlsp
