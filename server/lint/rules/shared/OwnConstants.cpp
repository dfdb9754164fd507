#include "dialect/analysis/folds/ConstantFolds.h"
#include "dialect/analysis/folds/EraseUnused.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "server/analysis/Losses.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// Whether its operands are constants in the text, so that no other finding has
/// to be fixed first.
static bool readsOnlyConstants(Operation *op) {
  return llvm::all_of(op->getOperands(), [](Value operand) {
    return matchPattern(operand, m_Constant());
  });
}

/// An arith.constant holds no signed or unsigned integers.
static bool canWrite(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  return !integer || integer.isSignless();
}

static void report(UnitContext &context, Value value, const OwnConstant &own) {
  Operation *op = value.getDefiningOp();
  std::string name = context.nameOf(value);
  Fix fix = {.kind = Fix::Kind::Custom,
             .title = "Make " + name + " a constant",
             .targets = {UnitContext::getTarget(op)}};
  for (NamedAttribute lost : op->getDiscardableAttrs()) {
    fix.title += (fix.safe ? ", dropping " : " and ") + lost.getName().str();
    fix.safe = false;
  }
  fix.title += describeUnchecked(own.whyNotChecked);
  fix.safe &= own.whyNotChecked.empty();
  context
      .report(rules::constantResult, op,
              formatv("{0} is always {1}", name, abridgeConstant(own.constant)))
      .fixes.push_back(std::move(fix));
}

void reportOwnConstants(UnitContext &context) {
  auto getUpstream = [&](Value value) {
    return context.outcomes.get(value).constant;
  };
  for (const auto &[value, own] :
       findOwnConstants(context.unit.op, getUpstream)) {
    if (ValueFact *fact = context.getFact(value)) {
      fact->constant = abridgeConstant(own.constant);
      fact->constantIsOurs = true;
    }
    Operation *op = value.getDefiningOp();
    if (readsOnlyConstants(op) && canWrite(value.getType()) &&
        !context.isReported(op) && !op->use_empty())
      report(context, value, own);
  }
}

/// Returns false if the op no longer folds.
static bool replaceByConstant(IRRewriter &rewriter, Operation *op) {
  SmallVector<Attribute> operands(op->getNumOperands());
  for (auto [operand, constant] : llvm::zip(op->getOperands(), operands))
    matchPattern(operand, m_Constant(&constant));
  Attribute constant = foldTypeChanging(op, operands);
  if (!constant)
    return false;
  rewriter.setInsertionPoint(op);
  Operation *made =
      op->getContext()
          ->getOrLoadDialect<arith::ArithDialect>()
          ->materializeConstant(rewriter, constant, op->getResult(0).getType(),
                                op->getLoc());
  if (made)
    rewriter.replaceOp(op, made);
  return made;
}

llvm::Expected<Draft> writeOwnConstants(FixContext &context,
                                        ArrayRef<const Fix *> fixes) {
  SmallVector<Operation *> ops;
  for (const Fix *fix : fixes)
    if (Operation *op = context.getOp(fix->targets.front()))
      ops.push_back(op);
  Draft draft(context.unit.op, ops);
  IRRewriter rewriter(context.unit.op->getContext(), draft.getListener());
  SmallVector<Operation *> operands;
  for (Operation *original : ops) {
    Operation *op = draft.getCopy(original);
    auto producers = llvm::map_to_vector(
        op->getOperands(), [](Value value) { return value.getDefiningOp(); });
    if (replaceByConstant(rewriter, op))
      llvm::append_range(operands, producers);
  }
  eraseUnused(operands, draft);
  return draft;
}

} // namespace tlsp
