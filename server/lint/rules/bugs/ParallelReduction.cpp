#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "server/lint/rules/bugs/Suspects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// The parallel loops along which `init` accumulates.
static SmallVector<unsigned> findLoops(linalg::LinalgOp op, OpOperand &init) {
  SmallVector<unsigned> loops;
  AffineMap map = op.getMatchingIndexingMap(&init);
  if (map.isIdentity() || !op.payloadUsesValueFromOperand(&init))
    return loops;
  for (auto [loop, kind, size] :
       llvm::enumerate(op.getIteratorTypesArray(), op.getStaticLoopRanges()))
    if (kind == utils::IteratorType::parallel && !map.isFunctionOfDim(loop) &&
        size != 0 && size != 1)
      loops.push_back(loop);
  if (!loops.empty() &&
      !llvm::is_contained(findComputedFrom(op, init, /*surely=*/false),
                          init.getOperandNumber() - op.getNumDpsInputs()))
    loops.clear();
  return loops;
}

static void check(UnitContext &context) {
  for (linalg::LinalgOp op : context.getShared<Suspects>().generics) {
    for (OpOperand &init : op.getDpsInitsMutable()) {
      SmallVector<unsigned> loops = findLoops(op, init);
      if (loops.empty())
        continue;
      bool isOne = loops.size() == 1;
      std::string names = formatv("{0} d{1:$[, d]}", isOne ? "loop" : "loops",
                                  llvm::make_range(loops.begin(), loops.end()));
      std::string output = context.nameOf(init.get());
      Finding &finding = context.report(
          rules::parallelReduction, op,
          formatv("{0} {1} marked parallel, but this op accumulates into {2} "
                  "along {3}",
                  names, isOne ? "is" : "are", output, isOne ? "it" : "them"));
      finding.notes.push_back(
          {UnitContext::getRange(op.getMatchingBlockArgument(&init)),
           formatv("this is the element of {0}, which is indexed by {1}",
                   output, op.getMatchingIndexingMap(&init))});
      finding.fixes.push_back({.kind = Fix::Kind::Custom,
                               .title = "Mark " + names + " as reduction",
                               .safe = false,
                               .targets = {UnitContext::getTarget(op)}});
      break;
    }
  }
}

static llvm::Expected<Draft> rewrite(FixContext &context,
                                     ArrayRef<const Fix *> fixes) {
  SmallVector<Operation *> ops;
  for (const Fix *fix : fixes)
    if (Operation *op = context.getOp(fix->targets.front());
        isa_and_present<linalg::GenericOp>(op))
      ops.push_back(op);
  Draft draft(context.unit.op, ops);
  IRRewriter rewriter(context.unit.op->getContext(), draft.getListener());
  for (Operation *original : ops) {
    auto op = cast<linalg::GenericOp>(draft.getCopy(original));
    SmallVector<Attribute> kinds(op.getIteratorTypes().getValue());
    for (OpOperand &init : op.getDpsInitsMutable())
      for (unsigned loop : findLoops(op, init))
        kinds[loop] = linalg::IteratorTypeAttr::get(
            op.getContext(), utils::IteratorType::reduction);
    rewriter.modifyOpInPlace(
        op, [&] { op.setIteratorTypesAttr(rewriter.getArrayAttr(kinds)); });
  }
  return draft;
}

const Rule rules::parallelReduction = {
    .name = "parallel-reduction",
    .severity = Severity::Warning,
    .what = "A linalg loop marked `parallel` along which the op accumulates.",
    .why =
        "Its iterations read and write one element of an output. Plain loops "
        "give the right values, so the fault shows only once the op is "
        "tiled, fused, vectorized or run on threads.",
    .skips = "Loops of one iteration, loops that the output's map has, as in "
             "`i + j`, and outputs whose new element is not "
             "computed from the old one.",
    .fix = "Marks the loop as `reduction`. That changes what later passes "
           "compute, so it is unsafe.",
    .example = R"mlir(
func.func @sum(%row: tensor<16xf32>, %zero: tensor<f32>) -> tensor<f32> {
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["parallel"]}
      ins(%row : tensor<16xf32>) outs(%zero : tensor<f32>) {
  ^bb0(%x: f32, %partial: f32):
    %next = arith.addf %x, %partial : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %sum : tensor<f32>
})mlir",
    .fixedExample = R"mlir(
func.func @sum(%row: tensor<16xf32>, %zero: tensor<f32>) -> tensor<f32> {
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%row : tensor<16xf32>) outs(%zero : tensor<f32>) {
  ^bb0(%x: f32, %partial: f32):
    %next = arith.addf %x, %partial : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %sum : tensor<f32>
})mlir",
    .checkUnit = check,
    .rewrite = rewrite,
};

} // namespace tlsp
