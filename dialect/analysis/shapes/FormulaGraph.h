// Each quantity is described once, as a formula over others. Solving the
// formulas gives its extent, and following them says where that came from.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_FORMULAGRAPH_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_FORMULAGRAPH_H

#include "dialect/analysis/shapes/Extent.h"
#include "dialect/analysis/shapes/Quantity.h"
#include "dialect/ir/ValueMaps.h"
#include "mlir/IR/OpDefinition.h"
#include "llvm/Support/Allocator.h"

namespace tlsp {

class Flow;

struct Node {
  enum class Op : uint8_t {
    /// A quantity whose formula nobody has asked for yet.
    Pending,
    /// No operands: `extent` is given.
    Given,
    /// Equal to each of its operands.
    AllOf,
    /// Equal to one of its operands.
    AnyOf,
    /// The same, with operands from another run of a function.
    AnyOfCalls,
    Add,
    Mul,
    /// The same in 64 bits, as the program computes them.
    WrappingAdd,
    WrappingMul,
    Min,
    Max,
    FloorDiv,
    CeilDiv,
    Mod,
    /// These two round towards zero.
    Quotient,
    Remainder,
    /// The size that sizes broadcast to, and the same where none is 0.
    Broadcast,
    BroadcastNonEmpty,
    /// The first operand, wrapped around into the range of the second.
    Narrow,
    /// Its operand read without a sign, which is known only if it has none.
    Unsigned,
    /// The same for a size, which is not negative unless it plainly is.
    UnsignedSize,
    /// These two are 1 or 0.
    IsNonNegative,
    IsZero,
    AtMost,
    /// A loop's step, which is not negative unless it plainly is.
    Step,
    /// What the op's type inference makes of its operands' open sizes.
    Inferred,
  };

  Op op;
  /// Whether it is `quantity` itself, or only a part of its formula.
  bool isWhole = false;
  bool isSolved = false;
  /// Its place among the nodes of its graph.
  unsigned id = 0;
  Quantity quantity;
  llvm::ArrayRef<Node *> operands;
  /// For a choice of two, if it is known: 1 for the first, 0 for the second.
  Node *condition = nullptr;
  Extent extent;
  /// The earliest node known to be equal to it; null while it is not reached.
  Node *leader = nullptr;
  /// The next whole node of the same value.
  Node *sibling = nullptr;
};

/// Makes nodes on demand, so its size follows the questions asked.
class FormulaGraph {
public:
  explicit FormulaGraph(Flow &flow) : flow(flow) {}

  Node *get(Quantity quantity);
  Node *get(mlir::OpFoldResult index);
  Node *size(mlir::Value value, unsigned dim) {
    return get(Quantity::size(value, dim));
  }
  /// Of a small tensor or a shape; for a scalar, the number itself.
  Node *element(mlir::Value value, unsigned position) {
    return get(Quantity::element(value, position));
  }
  Node *given(Extent extent);
  Node *constant(int64_t value) { return given(Extent::exactly(value)); }
  Node *make(Node::Op op, llvm::ArrayRef<Node *> operands);
  Node *make(mlir::AffineExpr expression, unsigned dims,
             mlir::ValueRange operands);
  Node *negate(Node *a) { return make(Node::Op::Mul, {a, constant(-1)}); }
  Node *subtract(Node *a, Node *b) {
    return make(Node::Op::Add, {a, negate(b)});
  }
  Node *choose(Node *condition, Node *yes, Node *no);
  /// Null if there are none.
  Node *allOf(llvm::ArrayRef<Node *> equal);
  /// Of the sizes in [begin, end).
  Node *product(mlir::Value value, unsigned begin, unsigned end);

  /// Gives a pending node its formula.
  void expand(Node &node);
  /// Runs `build`, for which the results of `ops` are spelt out in place: they
  /// are about to be erased.
  Node *withTemporary(llvm::ArrayRef<mlir::Operation *> ops,
                      llvm::function_ref<Node *()> build);

  Flow &flow;
  /// How often ValueBounds may still be asked. It takes 100 times as long as a
  /// formula.
  unsigned valueBoundsBudget = 256;
  /// How many more quantities may get a formula. The rest stay unknown.
  size_t formulaBudget = SIZE_MAX;
  /// The same for those afar; each other one adds to it. Else a long function
  /// would be traced anew for each of its many callees.
  size_t afarBudget = 512;

private:
  Node *define(Quantity quantity);
  Node *defineAsSources(Quantity quantity);

  llvm::BumpPtrAllocator allocator;
  unsigned nodeCount = 0;
  DenseValueMap<Node *> firstNodes;
  /// For the quantities past the first few of a value.
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, Node *> otherNodes;
  Quantity expanding;
  llvm::ArrayRef<mlir::Operation *> temporaryOps;
};

/// The formulas, each for one kind of quantity that `op` defines. They give
/// null for an op that they do not know.
Node *defineIndex(FormulaGraph &graph, mlir::OpResult result);
Node *defineInductionVariable(FormulaGraph &graph,
                              mlir::BlockArgument argument);
Node *defineRank(FormulaGraph &graph, mlir::OpResult result);
Node *defineSize(FormulaGraph &graph, mlir::OpResult result, unsigned dim);
Node *defineLayout(FormulaGraph &graph, mlir::Operation *op, Quantity quantity);
Node *defineElement(FormulaGraph &graph, mlir::OpResult result,
                    unsigned position);
/// An integer, or an element, that an op computes from those of its operands.
Node *defineArithmetic(FormulaGraph &graph, Quantity quantity);
/// The only size that a reshape leaves open, from its number of elements.
Node *defineRemainingSize(FormulaGraph &graph, mlir::Value source,
                          mlir::Value result, unsigned dim);
/// For the dialects that state their size rules, and for ops that broadcast.
Node *defineSizeByRules(FormulaGraph &graph, mlir::OpResult result,
                        unsigned dim);
/// What StableHLO passes on unchanged, through its regions and tuples.
Node *defineHloFlow(FormulaGraph &graph, Quantity quantity);
Node *defineHloElement(FormulaGraph &graph, mlir::OpResult result,
                       unsigned position);
/// "eq", "lt" and so on, for a `stablehlo.compare`.
std::string getHloPredicate(mlir::Operation *op);
/// Whether `op` adds or multiplies, and no flag rules out an overflow.
bool mayWrap(mlir::Operation *op);

/// The fallbacks, which ask the op's interfaces.
Node *defineSizeByInterface(FormulaGraph &graph, mlir::OpResult result,
                            unsigned dim);
Node *defineByValueBounds(FormulaGraph &graph, mlir::OpResult result,
                          bool onlyIfRelated);
/// The extent of an `Inferred` node.
Extent inferSize(const Node &node);

/// Solves `root` and all that it rests on.
void solve(FormulaGraph &graph, Node &root);
/// Hands each unsolved node that `root` rests on to one of the last two
/// functions, after its inputs.
void solveInOrder(Node &root,
                  llvm::function_ref<llvm::ArrayRef<Node *>(Node &)> getInputs,
                  llvm::function_ref<bool(Node &)> isSolved,
                  llvm::function_ref<void(Node &)> solveNode,
                  llvm::function_ref<void(llvm::ArrayRef<Node *>)> solveCycle);

} // namespace tlsp

#endif
