#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/ir/ShapeTypes.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;
using Kind = Quantity::Kind;

const Node &ShapeAnalysis::getSolved(Quantity quantity) {
  Node &node = *graph.get(quantity);
  solve(graph, node);
  return node;
}

std::optional<Quantity> ShapeAnalysis::findEqual(Quantity quantity) {
  const Node *leader = getSolved(quantity).leader;
  if (!leader->isWhole || leader->quantity == quantity)
    return std::nullopt;
  return leader->quantity;
}

/// The leader, unless the node has been narrowed down on the way from there.
static const Node *findSource(const Node *node) {
  return node->leader->extent == node->extent ? node->leader : node;
}

static bool onlyPassesOn(const Node &node) {
  return node.op == Node::Op::AllOf &&
         llvm::any_of(node.operands, [&](const Node *operand) {
           return operand->isWhole && operand->extent == node.extent;
         });
}

SmallVector<Quantity> ShapeAnalysis::findOrigins(Quantity quantity) {
  constexpr size_t maxOrigins = 6, maxVisits = 256;
  SmallVector<Quantity> origins;
  llvm::SetVector<const Node *> visited;
  visited.insert(findSource(&getSolved(quantity)));
  for (size_t next = 0; next < std::min(visited.size(), maxVisits) &&
                        origins.size() < maxOrigins;
       ++next) {
    const Node *node = visited[next];
    if (node->isWhole && !onlyPassesOn(*node) &&
        !node->extent.describe().empty())
      origins.push_back(node->quantity);
    for (const Node *operand : node->operands.take_front(maxVisits))
      visited.insert(findSource(operand));
  }
  return origins;
}

std::optional<int64_t> ShapeAnalysis::getNumber(Quantity quantity) {
  std::optional<int64_t> number = quantity.getWritten();
  // Formulas are the quicker way round a cycle.
  if (!number && usesFormulas)
    number = getFormula(quantity)->getConstant();
  return number ? number : getExtent(quantity).getConstant();
}

Type ShapeAnalysis::getTightType(Value value) {
  Type written = value.getType();
  if (!isOpen(written))
    return written;
  if (Type given = tightTypes.lookup(value))
    return given;
  auto getNumber = [&](Quantity quantity) {
    return this->getNumber(quantity).value_or(ShapedType::kDynamic);
  };
  constexpr int64_t maxRank = 64;
  int64_t rank = getNumber(Quantity::rank(value));
  if (rank < 0 || rank > maxRank)
    return written;
  SmallVector<int64_t> shape;
  for (unsigned dim : llvm::seq<unsigned>(rank))
    shape.push_back(getNumber(Quantity::size(value, dim)));
  if (isa<TensorType>(written) || hasIdentityLayout(written))
    return withShape(written, shape);
  StridedLayout layout{.offset = getNumber(Quantity::offset(value))};
  for (unsigned dim : llvm::seq<unsigned>(rank))
    layout.strides.push_back(getNumber(Quantity::stride(value, dim)));
  return withShape(written, shape, layout);
}

/// What the result type of `cast` asks of a stride that it does not spell out.
Extent ShapeAnalysis::getDemandedStride(Operation *cast, unsigned dim) {
  Value result = cast->getResult(0);
  if (!hasIdentityLayout(result.getType()))
    return Extent::any();
  Extent contiguous = getExtent(Quantity::stride(result, dim));
  // MLIR gives an empty buffer no particular strides.
  return contiguous == Extent::exactly(0) ? Extent::any() : contiguous;
}

std::optional<CastFailure> ShapeAnalysis::findFailure(Operation *cast) {
  Value source = cast->getOperand(0), result = cast->getResult(0);
  auto type = llvm::cast<ShapedType>(result.getType());
  if (!type.hasRank() || refines(source.getType(), type))
    return std::nullopt;
  SmallVector<Quantity> checked{Quantity::rank(result)};
  llvm::append_range(checked, getQuantities(result, type.getRank()));
  for (Quantity ofResult : checked) {
    Quantity quantity = ofResult.of(source);
    std::optional<int64_t> written = ofResult.getWritten();
    bool isStride = quantity.kind == Kind::Stride;
    if (written ? quantity.getWritten() == written : !isStride)
      continue;
    // No element is ever reached through the stride of a dimension of size 1.
    if (isStride &&
        (type.getDimSize(quantity.dim) == 1 ||
         getExtent(Quantity::size(source, quantity.dim)) == Extent::exactly(1)))
      continue;
    Extent demanded = written ? Extent::exactly(*written)
                              : getDemandedStride(cast, quantity.dim);
    Extent actual = getExtent(quantity);
    if (!actual.isEmpty() && !demanded.isEmpty() &&
        actual.meet(demanded).isEmpty())
      return CastFailure{quantity, actual, demanded};
  }
  return std::nullopt;
}

const Formula *ShapeAnalysis::getFormula(Quantity quantity) {
  // Most sizes are written, and need no node.
  if (quantity.kind == Kind::Size)
    if (std::optional<int64_t> written = quantity.getWritten())
      if (const Formula *number = pool.constant(*written))
        return number;
  const Formula *formula = solver.solve(quantity);
  const Formula *floored = pool.preferFloors(formula);
  return floored ? floored : formula;
}

std::string ShapeAnalysis::print(const Formula &formula,
                                 function_ref<std::string(Value)> getName) {
  const Formula *spelt = pool.spellOut(&formula);
  auto nameSymbol = [&](const SizeSymbol &symbol) -> std::string {
    Quantity quantity = symbol.quantity;
    if (!symbol.name.empty())
      return symbol.name.str();
    std::string name = getName(quantity.value),
                dim = std::to_string(quantity.dim);
    if (quantity.kind == Kind::Size)
      return "dim(" + name + ", " + dim + ")";
    auto type = dyn_cast<ShapedType>(quantity.value.getType());
    bool isOneOfMany =
        quantity.kind == Kind::Element && (!type || type.getRank());
    return isOneOfMany ? name + "[" + dim + "]" : name;
  };
  return spelt ? printFormula(*spelt, nameSymbol) : "";
}

SmallVector<const SizeSymbol *> ShapeAnalysis::getInputs(Operation *function) {
  llvm::SetVector<const SizeSymbol *> symbols;
  for (Value argument : function->getRegion(0).getArguments())
    for (Quantity quantity : getOpenQuantities(argument))
      for (const SizeSymbol *symbol : getFormula(quantity)->getSymbols())
        if (symbol->isInput)
          symbols.insert(symbol);
  return llvm::to_vector(symbols);
}

const Formula *ShapeAnalysis::substitute(const Formula *formula,
                                         const SizeBinding &binding) {
  return pool.replace(
      formula, [&](const SizeSymbol &symbol, const Formula *own) {
        if (auto found = binding.find(&symbol); found != binding.end())
          return pool.constant(found->second);
        const Formula *named = inputs.findNamed(symbol);
        return named ? substitute(named, binding) : own;
      });
}

bool ShapeAnalysis::bind(SizeBinding &binding, Quantity quantity,
                         int64_t number) {
  const Formula *zero = pool.subtract(substitute(getFormula(quantity), binding),
                                      pool.constant(number));
  if (!zero || zero->lost || zero->getConstant())
    return zero && zero->getConstant() == 0;
  const SizeSymbol *symbol = zero->getSymbols().front();
  const Formula *solved = pool.solveFor(zero, *symbol);
  if (!solved || !solved->getConstant())
    return false;
  binding[symbol] = *solved->getConstant();
  return true;
}

std::optional<int64_t> ShapeAnalysis::evaluate(const Formula *formula,
                                               const SizeBinding &binding) {
  formula = substitute(formula, binding);
  return formula ? formula->getConstant() : std::nullopt;
}
