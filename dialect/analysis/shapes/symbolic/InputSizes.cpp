#include "dialect/analysis/shapes/symbolic/InputSizes.h"
#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace tlsp;
using Kind = Factor::Kind;
using Ref = FormulaPool::Ref;

static bool isOneInteger(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return (isNumber(type) ||
          (holdsNumbers(type) && tensor && !tensor.getRank())) &&
         !getElementTypeOrSelf(type).isInteger(1);
}

/// Empty unless it is an identifier, as it must be to stand in a formula.
static StringRef getName(BlockArgument argument) {
  auto function = cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  auto attribute = function.getArgAttrOfType<StringAttr>(
      argument.getArgNumber(), "jax.global_constant");
  StringRef name = attribute ? attribute.getValue() : "";
  bool isIdentifier =
      !name.empty() && !llvm::isDigit(name.front()) &&
      llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  return isIdentifier && isOneInteger(argument.getType()) ? name : "";
}

Ref InputSizes::Unrelated::findInput(Quantity quantity) {
  bool isSize = quantity.kind == Quantity::Kind::Size;
  if (!isSize && (quantity != Quantity::element(quantity.value, 0) ||
                  !isOneInteger(quantity.value.getType())))
    return nullptr;
  Ref &symbol = symbols[{quantity.value, quantity.dim}];
  if (!symbol)
    symbol = pool.symbol({quantity, /*isInput=*/true,
                          getName(cast<BlockArgument>(quantity.value))},
                         isSize ? Extent::atLeast(0)
                                : getIntegerRange(quantity.value.getType()));
  return symbol;
}

/// Solves what an entry function checks and passes on, for the sizes of its
/// arguments. The names have no bounds until that is done.
class InputSizes::Equations {
public:
  explicit Equations(FormulaPool &pool) : pool(pool) {}

  void addAssertion(Ref condition) {
    const Factor *test = condition->getFactor();
    if (test && test->kind == Kind::IsNonNegative)
      nonNegatives.push_back(test->operands[0]);
    else if (test && test->kind == Kind::IsZero)
      zeros.push_back(test->operands[0]);
    else
      zeros.push_back(pool.invert(condition));
  }

  /// After all assertions. Gives the name's symbol.
  Ref addName(StringRef name, Quantity passed, Ref formula) {
    const Factor *plain = formula->getFactor();
    if (plain && plain->kind == Kind::Symbol)
      passed = plain->symbol.quantity;
    Ref symbol = pool.symbol({passed, /*isInput=*/true, name}, Extent::any());
    bounds[&symbol->getFactor()->symbol] = Extent::any();
    zeros.insert(zeros.begin() + bounds.size() - 1,
                 undoDivision(pool.subtract(formula, symbol)));
    return symbol;
  }

  void solve() {
    for (size_t before = -1; before != solved.size();) {
      before = solved.size();
      for (Ref zero : zeros)
        solveFor(substitute(zero));
    }
    for (Ref size : llvm::make_second_range(solved))
      addBound(size);
    for (Ref nonNegative : nonNegatives)
      addBound(substitute(nonNegative));
  }

  /// The same in names that have their bounds.
  Ref finish(Ref formula) {
    return pool.replace(formula, [&](const SizeSymbol &symbol, Ref) {
      Ref &bounded = finished[&symbol];
      return bounded ? bounded : bounded = pool.symbol(symbol, bounds[&symbol]);
    });
  }

  /// Whether some size is known in terms of this name.
  bool isUsed(Ref name) const {
    return finished.contains(&name->getFactor()->symbol);
  }

  llvm::MapVector<const SizeSymbol *, Ref> solved;

private:
  /// Multiplies an equation by a divisor that is asserted to leave nothing.
  Ref undoDivision(Ref zero) {
    for (const Formula::Term &term :
         zero ? zero->terms : ArrayRef<Formula::Term>()) {
      if (term.coefficient != 1 || term.factors.size() != 1 ||
          term.factors[0]->kind != Kind::FloorDiv)
        continue;
      ArrayRef<Ref> division = term.factors[0]->operands;
      Ref rest = pool.subtract(zero, pool.apply(Kind::FloorDiv, division));
      if (llvm::is_contained(zeros, pool.apply(Kind::Mod, division)))
        return pool.add(division[0], pool.multiply(rest, division[1]));
    }
    return zero;
  }

  Ref substitute(Ref formula) {
    return pool.replace(formula, [&](const SizeSymbol &symbol, Ref own) {
      return solved.contains(&symbol) ? solved[&symbol] : own;
    });
  }

  void solveFor(Ref zero) {
    if (!zero || zero->lost)
      return;
    SmallVector<const SizeSymbol *> unknown = zero->getSymbols();
    llvm::erase_if(unknown,
                   [&](auto *symbol) { return bounds.contains(symbol); });
    if (unknown.size() != 1 ||
        unknown[0]->quantity.kind != Quantity::Kind::Size)
      return;
    if (Ref size = pool.solveFor(zero, *unknown[0]))
      solved[unknown[0]] = size;
  }

  void addBound(Ref nonNegative) {
    if (!nonNegative || nonNegative->getConstant())
      return;
    const Formula::Term &term = nonNegative->terms.front();
    int64_t offset = nonNegative->getOffset();
    auto found = bounds.find(&term.factors[0]->symbol);
    if (found == bounds.end() || term.factors.size() != 1 ||
        nonNegative->terms.size() != 1u + (offset != 0))
      return;
    int64_t limit = llvm::divideFloorSigned(offset, std::abs(term.coefficient));
    found->second = found->second.meet(
        term.coefficient > 0 ? Extent::atLeast(-limit)
                             : Extent::between(Extent::noMin, limit));
  }

  FormulaPool &pool;
  SmallVector<Ref> zeros, nonNegatives;
  /// Of the names.
  DenseMap<const SizeSymbol *, Extent> bounds;
  DenseMap<const SizeSymbol *, Ref> finished;
};

InputSizes::InputSizes(FormulaGraph &graph, FormulaPool &pool)
    : graph(graph), pool(pool), unrelated(pool),
      checks(graph, pool, unrelated) {}

static bool isShapeAssertion(Operation *op) {
  return isHlo(op, "custom_call") && op->getNumOperands() &&
         op->getAttrOfType<StringAttr>("call_target_name") == "shape_assertion";
}

void InputSizes::readFunction(Block &entry) {
  // The checks come before all else, and compute only on integers.
  SmallVector<Operation *> assertions, measures;
  CallOpInterface call;
  for (Operation &op : entry) {
    if (isShapeAssertion(&op))
      assertions.push_back(&op);
    else if (isHlo(&op, "get_dimension_size"))
      measures.push_back(&op);
    else if (!llvm::all_of(op.getResultTypes(), holdsNumbers) ||
             !llvm::all_of(op.getOperandTypes(), holdsNumbers) ||
             llvm::any_of(op.getOperands(), isFunctionArgument)) {
      call = dyn_cast<CallOpInterface>(op);
      break;
    }
  }
  if (!call || measures.empty())
    return;
  // However far away they are, no size has a name without them.
  constexpr size_t checksBudget = 2048;
  llvm::SaveAndRestore budget(graph.afarBudget, checksBudget);
  auto solve = [&](Value integer) {
    return pool.preferFloors(checks.solve(Quantity::element(integer, 0)));
  };
  Equations equations(pool);
  for (Operation *assertion : assertions)
    equations.addAssertion(solve(assertion->getOperand(0)));
  SmallVector<std::pair<Value, Ref>> names;
  for (OpOperand &passed : call.getArgOperandsMutable())
    for (Value argument : graph.flow.getTargets(passed))
      if (StringRef name = getName(cast<BlockArgument>(argument));
          !name.empty() && graph.flow.getSources(argument).size() == 1)
        names.emplace_back(argument,
                           equations.addName(name,
                                             Quantity::element(passed.get(), 0),
                                             solve(passed.get())));
  equations.solve();
  for (auto [symbol, formula] : equations.solved)
    sizes[{symbol->quantity.value, symbol->quantity.dim}] =
        equations.finish(formula);
  for (auto [argument, name] : names)
    if (equations.isUsed(name))
      integers[{argument, 0}] = equations.finish(name);
  // No check may be taken to hold on the strength of what it asserts.
  for (Operation *measure : measures)
    integers[{measure->getResult(0), 0}] = solve(measure->getResult(0));
}

Ref InputSizes::findInput(Quantity quantity) {
  if (Block *entry = quantity.value.getParentBlock(); read.insert(entry).second)
    readFunction(*entry);
  Ref own = unrelated.findInput(quantity);
  Ref named = own ? findNamed(own->getFactor()->symbol) : nullptr;
  return named ? named : own;
}

Ref InputSizes::findStated(Quantity quantity) {
  return quantity.kind == Quantity::Kind::Element
             ? integers.lookup({quantity.value, quantity.dim})
             : nullptr;
}

Ref InputSizes::findNamed(const SizeSymbol &symbol) {
  return symbol.isInput && symbol.name.empty()
             ? sizes.lookup({symbol.quantity.value, symbol.quantity.dim})
             : nullptr;
}
