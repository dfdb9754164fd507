#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "server/lint/rules/bugs/BlankReads.h"
#include "server/lint/rules/bugs/Suspects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static bool isAccumulator(OpOperand &use) {
  auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
  return op && op.isDpsInit(&use);
}

/// The op that combines what is read with other values, if there is just one.
static Operation *findCombiner(OpOperand &use) {
  Operation *op = use.getOwner();
  Value read = isAccumulator(use)
                   ? cast<linalg::LinalgOp>(op).getMatchingBlockArgument(&use)
               : op->getNumResults() == 1 ? op->getResult(0)
                                          : Value();
  return read && read.hasOneUse() ? *read.user_begin() : nullptr;
}

/// What to start from; null if the op tells nothing of that.
static TypedAttr findStart(OpOperand &use) {
  Type element = getElementTypeOrSelf(use.get());
  Operation *combiner = findCombiner(use);
  if (!combiner || !(element.isSignlessIntOrIndex() || element.isFloat()))
    return {};
  if (auto real = dyn_cast<FloatType>(element);
      real && !APFloat::semanticsHasInf(real.getFloatSemantics())) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    if (!APFloat::semanticsHasSignedRepr(format))
      return {};
    bool isMax = isa<arith::MaximumFOp, arith::MaxNumFOp>(combiner);
    if (isMax || isa<arith::MinimumFOp, arith::MinNumFOp>(combiner))
      return FloatAttr::get(real,
                            APFloat::getLargest(format, /*Negative=*/isMax));
  }
  if (isa<arith::AddFOp, arith::AddIOp, vector::ContractionOp>(combiner))
    return Builder(element.getContext()).getZeroAttr(element);
  if (!isa<arith::MulFOp, arith::MulIOp, arith::MaximumFOp, arith::MinimumFOp,
           arith::MaxNumFOp, arith::MinNumFOp, arith::MaxSIOp, arith::MinSIOp,
           arith::MaxUIOp, arith::MinUIOp, arith::AndIOp, arith::OrIOp,
           arith::XOrIOp>(combiner) ||
      combiner->getResult(0).getType() != element || element.isIndex())
    return {};
  return arith::getNeutralElement(combiner).value_or(TypedAttr());
}

/// Whether what is read soon decides what happens to the same buffer.
static bool isWrittenBack(OpOperand &use) {
  constexpr size_t maxOps = 16;
  auto findBuffer = [&](Operation *op) {
    return llvm::is_contained(op->getOperands(), use.get())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  llvm::SmallSetVector<Operation *, maxOps> reached;
  reached.insert_range(use.getOwner()->getUsers());
  for (size_t next = 0; next < std::min(reached.size(), maxOps); ++next) {
    if (reached[next]->walk(findBuffer).wasInterrupted())
      return true;
    reached.insert_range(reached[next]->getUsers());
  }
  return false;
}

/// One fill serves all reads behind a first use. Null where they disagree.
static DenseMap<OpOperand *, TypedAttr>
findCommonStarts(ArrayRef<BlankRead> reads) {
  DenseMap<OpOperand *, TypedAttr> common;
  for (const BlankRead &read : reads) {
    auto add = [&](OpOperand *use) {
      TypedAttr start = findStart(*use);
      // A buffer may be read for its results, once it is written.
      if (!start && isa<BaseMemRefType>(use->get().getType()) &&
          !isAccumulator(*use) && !isWrittenBack(*use))
        return;
      TypedAttr &agreed =
          common.try_emplace(read.firstUse, start).first->second;
      agreed = agreed == start ? start : TypedAttr();
    };
    add(read.use);
    llvm::for_each(read.elsewhere, add);
  }
  return common;
}

static std::string describe(TypedAttr start) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (auto real = dyn_cast<FloatAttr>(start))
    os << llvm::format("%g", real.getValueAsDouble());
  else
    os << cast<IntegerAttr>(start).getValue();
  return text;
}

static void check(UnitContext &context) {
  LinearIndices indices;
  for (Operation *source : context.getShared<Suspects>().blanks) {
    Value blank = source->getResult(0);
    SmallVector<BlankRead, 1> reads = findBlankReads(blank, indices);
    DenseMap<OpOperand *, TypedAttr> common = findCommonStarts(reads);
    for (auto &[use, firstUse, elsewhere] : reads) {
      Operation *op = use->getOwner();
      std::string name = context.nameOf(blank);
      Finding &finding = context.report(
          rules::uninitializedRead, op,
          formatv("this {0} {1} {2}, which {3}has not been written",
                  op->getName(), isAccumulator(*use) ? "starts from" : "reads",
                  context.nameOf(use->get()),
                  use == firstUse ? "" : "comes from " + name + " and "));
      finding.notes.push_back(
          {UnitContext::getRange(blank),
           formatv("{0} leaves the contents of {1} undefined",
                   source->getName(), name)});
      TypedAttr start = findStart(*use);
      if (start && start == common.lookup(firstUse))
        finding.fixes.push_back(
            {.kind = Fix::Kind::Custom,
             .title = formatv("Fill {0} with {1} first", name, describe(start)),
             .safe = false,
             .targets = {UnitContext::getTarget(source),
                         UnitContext::getTarget(op, use->getOperandNumber())}});
    }
  }
}

static llvm::Expected<Draft> rewrite(FixContext &context,
                                     ArrayRef<const Fix *> fixes) {
  llvm::SetVector<Operation *> sources;
  DenseSet<std::pair<Operation *, unsigned>> wanted;
  for (const Fix *fix : fixes) {
    if (Operation *source = context.getOp(fix->targets.front()))
      sources.insert(source);
    wanted.insert(
        {context.getOp(fix->targets.back()), fix->targets.back().code});
  }
  LinearIndices indices;
  llvm::MapVector<OpOperand *, TypedAttr> starts;
  llvm::SetVector<Operation *> focus = sources;
  for (Operation *source : sources)
    for (auto [use, firstUse, elsewhere] :
         findBlankReads(source->getResult(0), indices))
      if (wanted.contains({use->getOwner(), use->getOperandNumber()}) &&
          starts.try_emplace(firstUse, findStart(*use)).second)
        focus.insert(firstUse->getOwner());

  MLIRContext *mlir = context.unit.op->getContext();
  mlir->loadDialect<arith::ArithDialect, linalg::LinalgDialect>();
  Draft draft(context.unit.op, focus.getArrayRef());
  IRRewriter rewriter(mlir, draft.getListener());
  for (auto [original, start] : starts) {
    Operation *user = draft.getCopy(original->getOwner());
    OpOperand &use = user->getOpOperand(original->getOperandNumber());
    Value blank = use.get();
    bool isTensor = isa<TensorType>(blank.getType());
    // Other users of a tensor may want no fill, or another.
    if (isTensor)
      rewriter.setInsertionPoint(user);
    else
      rewriter.setInsertionPointAfterValue(blank);
    Location location = rewriter.getUnknownLoc();
    Value number = arith::ConstantOp::create(rewriter, location, start);
    auto fill = linalg::FillOp::create(rewriter, location, number, blank);
    if (isTensor)
      rewriter.modifyOpInPlace(user, [&] { use.set(fill.getResult(0)); });
  }
  return draft;
}

const Rule rules::uninitializedRead = {
    .name = "uninitialized-read",
    .severity = Severity::Warning,
    .what = "An op that reads a `tensor.empty` or a fresh allocation, as a "
            "matmul does its accumulator.",
    .why =
        "It computes with whatever the memory held, which in a small test is "
        "often zero. The rule follows casts, reshapes and slices, and the "
        "first iteration of a loop.",
    .skips =
        "Buffers that anything may have written, if only in part. Operands "
        "that give only a shape, elements that a `select` may pass over, "
        "results that nothing uses, and sparse tensors.",
    .fix =
        "Fills it with the number that the accumulation starts from, such as "
        "0 for a sum or -inf for a maximum. That changes values, so it is "
        "unsafe. There is none if its parts start from different numbers.",
    .example = R"mlir(
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %init = tensor.empty() : tensor<f32>
  %dot = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
})mlir",
    .fixedExample = R"mlir(
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %init = tensor.empty() : tensor<f32>
  %cst = arith.constant 0.000000e+00 : f32
  %fill = linalg.fill ins(%cst : f32) outs(%init : tensor<f32>) -> tensor<f32>
  %dot = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%fill : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
})mlir",
    .checkUnit = check,
    .rewrite = rewrite,
};

} // namespace tlsp
