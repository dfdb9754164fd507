// Our share of three rules on StableHLO, whose ops have no folders.

#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/folds/KnownNumbers.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/QuickVerifier.h"
#include "mlir/IR/Matchers.h"
#include "server/analysis/Losses.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

enum class Fold : uint8_t { Idle, Constant, Merge, StaticForm };
constexpr StringLiteral mark = "stablehlo";

/// What replaces `op`, which is `original` or a copy of it; null if nothing.
Value build(Fold fold, OpBuilder &builder, Operation *op, Operation *original,
            ShapeAnalysis &analysis) {
  if (fold == Fold::Idle)
    return op->getOperand(0);
  if (fold == Fold::Merge)
    return mergeWithProducer(builder, op);
  if (fold == Fold::Constant) {
    TypedAttr numbers = findKnownNumbers(analysis, original->getResult(0));
    return numbers ? buildNumbers(builder, op->getResult(0), numbers) : nullptr;
  }
  Operation *made =
      buildStaticForm(builder, op, [&](unsigned operand, unsigned position) {
        return analysis
            .getExtent(
                Quantity::element(original->getOperand(operand), position))
            .getConstant();
      });
  return made ? made->getResult(0) : nullptr;
}

class Reporter {
public:
  Reporter(UnitContext &context, const Rule &rule)
      : context(context), rule(rule), shapes(context.getShared<UnitShapes>()) {}

  void visit(Operation *op);
  void findConstant(Operation *op);

private:
  bool tryFold(Fold fold, Operation *op);
  eval::Judgement judge(Operation *op, Block &made, Value replacement);
  std::pair<std::string, std::string> word(Fold fold, Operation *op,
                                           Value replacement, bool isNew) const;

  UnitContext &context;
  const Rule &rule;
  UnitShapes &shapes;
  /// The ops that compute lists of integers from constants and static sizes.
  DenseSet<Operation *> constants;
};

void Reporter::findConstant(Operation *op) {
  auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (!type || type.getRank() > 1 || !holdsNumbers(type) ||
      !op->getNumOperands() || op->getNumRegions())
    return;
  auto isConstant = [&](Value value) {
    return matchPattern(value, m_Constant()) ||
           constants.contains(value.getDefiningOp());
  };
  if (isHlo(op, "get_dimension_size")
          ? Quantity::size(op->getOperand(0),
                           op->getAttrOfType<IntegerAttr>("dimension").getInt())
                .getWritten()
                .has_value()
          : llvm::all_of(op->getOperands(), isConstant) &&
                !isHlo(op, "optimization_barrier") && eval::canEvaluate(op))
    if (findKnownNumbers(shapes.analysis, op->getResult(0)))
      constants.insert(op);
}

eval::Judgement Reporter::judge(Operation *op, Block &made, Value replacement) {
  eval::IrChange change = {.before = {{op}, {op->getResult(0)}},
                           .after = {.results = {replacement}},
                           .block = op->getBlock()};
  ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
  for (Operation &each : made) {
    if (failed(verifyAlone(&each)))
      return {eval::Verdict::Changed};
    change.after.ops.push_back(&each);
  }
  return shapes.checker.check(change);
}

/// The message, and the title of the fix.
std::pair<std::string, std::string>
Reporter::word(Fold fold, Operation *op, Value replacement, bool isNew) const {
  std::string name = context.nameOf(op->getResult(0));
  StringRef kind = op->getName().stripDialect();
  Operation *made = replacement.getDefiningOp();
  if (fold == Fold::Constant)
    return {formatv("{0} is always {1}", name,
                    abridgeConstant(made->getAttr("value"))),
            "Make " + name + " a constant"};
  if (fold == Fold::StaticForm)
    return {formatv("the shape of {0} is constant, so this {1} can be a {2}",
                    name, kind, made->getName()),
            formatv("Make {0} a {1}", name, made->getName())};
  std::string operand = context.nameOf(op->getOperand(0));
  if (isNew)
    return {formatv("{0} merges with {1}: one {2} does the work of both", name,
                    operand, kind),
            formatv("Merge {0} with {1}", name, operand)};
  return {formatv("{0} is just {1}: this {2} {3}", name,
                  context.nameOf(replacement), kind,
                  fold == Fold::Merge        ? "undoes " + operand
                  : op->getNumOperands() > 1 ? "keeps its shape"
                                             : "does nothing"),
          formatv("Remove {0} {1}", kind, name)};
}

bool Reporter::tryFold(Fold fold, Operation *op) {
  Block made;
  OpBuilder builder(op->getContext());
  builder.setInsertionPointToEnd(&made);
  Value replacement = build(fold, builder, op, op, shapes.analysis);
  if (!replacement)
    return false;
  // That two `?` are equal may rest on all callers, so no run here can show it.
  eval::Judgement judgement = fold == Fold::Idle && !isIdle(op)
                                  ? eval::Judgement()
                                  : judge(op, made, replacement);
  if (judgement.verdict == eval::Verdict::Changed)
    return false;
  auto [message, title] = word(fold, op, replacement, !made.empty());
  Fix::Target target = UnitContext::getTarget(op, uint32_t(fold));
  target.name = mark;
  context.report(rule, op, message)
      .fixes.push_back({.kind = Fix::Kind::Custom,
                        .title = title + describeUnchecked(judgement.reason),
                        .safe = judgement.verdict == eval::Verdict::Kept,
                        .targets = {target}});
  return true;
}

void Reporter::visit(Operation *op) {
  if (op->use_empty() || context.isReported(op))
    return;
  // A sharding, say, is a reason for an op that does nothing else.
  bool mayGo = op->getDiscardableAttrDictionary().empty();
  if (&rule == &rules::staticShape) {
    if (!mayGo || !isIdle(op))
      tryFold(Fold::StaticForm, op);
    return;
  }
  if (!mayGo)
    return;
  if (constants.contains(op)) {
    if (!llvm::all_of(op->getUsers(), [&](Operation *user) {
          return constants.contains(user);
        }))
      tryFold(Fold::Constant, op);
  } else if (isHlo(op, "convert") == (&rule == &rules::needlessCast)) {
    tryFold(isIdle(op) || keepsOperandShape(shapes.analysis, op) ? Fold::Idle
                                                                 : Fold::Merge,
            op);
  }
}

} // namespace

void reportHloFolds(UnitContext &context, const Rule &rule) {
  Dialect *dialect = context.unit.op->getContext()->getLoadedDialect(mark);
  if (!dialect)
    return;
  std::vector<Operation *> ops;
  context.unit.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getDialect() == dialect && op->isRegistered() &&
        op->getNumResults() == 1)
      ops.push_back(op);
  });
  Reporter reporter(context, rule);
  if (&rule == &rules::foldableOp)
    for (Operation *op : ops)
      reporter.findConstant(op);
  for (Operation *op : ops)
    reporter.visit(op);
}

bool isHloFold(const Fix *fix) { return fix->targets.front().name == mark; }

llvm::Expected<Draft> writeHloFolds(FixContext &context,
                                    ArrayRef<const Fix *> fixes) {
  llvm::MapVector<Operation *, Fold> folds;
  SmallVector<Operation *> focus;
  for (const Fix *fix : llvm::make_filter_range(fixes, isHloFold))
    if (Operation *op = context.getOp(fix->targets.front())) {
      Fold fold = folds[op] = Fold(fix->targets.front().code);
      focus.push_back(op);
      if (fold == Fold::Idle || fold == Fold::Merge)
        llvm::append_range(focus, op->getUsers());
    }
  DocumentSymbols symbols(context);
  ShapeAnalysis analysis(symbols);
  Draft draft(context.unit.op, focus);
  IRRewriter rewriter(context.unit.op->getContext(), draft.getListener());
  SmallVector<Value> operands;
  for (auto [original, fold] : folds) {
    Operation *op = draft.getCopy(original);
    rewriter.setInsertionPoint(op);
    if (Value replacement = build(fold, rewriter, op, original, analysis)) {
      llvm::append_range(operands, original->getOperands());
      rewriter.replaceOp(op, replacement);
      draft.takeChanges(original);
    }
  }
  SmallVector<Operation *> producers;
  for (Value operand : operands)
    if (Value current = draft.getCurrent(operand))
      producers.push_back(current.getDefiningOp());
  eraseUnused(producers, draft);
  return draft;
}

} // namespace tlsp
