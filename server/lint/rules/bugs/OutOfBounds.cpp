#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/lint/rules/bugs/LinearIndex.h"
#include "server/lint/rules/bugs/Suspects.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

/// The first and the last element that an op touches along one dim.
struct Span {
  Value shaped;
  unsigned dim;
  LinearIndex first, last;
};

/// An iteration in which a number is at its greatest.
struct Witness {
  LinearIndex excess, index;
  SmallVector<std::pair<Operation *, Counter>, 1> counters;
  SmallVector<bool, 1> areLast;
  /// Whether each loop around the access is known to run.
  bool surelyRuns = true;
};

/// Whether a condition may rest on a comparison of integers, or be a constant:
/// then it may be there to keep the access in bounds.
bool mayTestIndex(Value condition) {
  constexpr size_t maxValues = 8;
  llvm::SmallSetVector<Value, maxValues> sources;
  sources.insert(condition);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (!op ? isa<FunctionOpInterface>(
                  Value(sources[next]).getParentBlock()->getParentOp())
            : isa<arith::CmpFOp>(op))
      continue;
    if (next == maxValues ||
        !isa_and_present<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
      return true;
    sources.insert_range(op->getOperands());
  }
  return false;
}

class BoundsCheck {
public:
  explicit BoundsCheck(UnitContext &context)
      : context(context), suspects(context.getShared<Suspects>()) {}

  void run() {
    for (Operation *op : suspects.accesses)
      for (const Span &span : findSpans(op))
        if (checkEnd(op, span) || checkStart(op, span))
          break;
  }

private:
  SmallVector<Span> findSpans(Operation *op);
  const std::optional<SmallVector<Counter, 1>> &getCounters(Operation *op);
  std::optional<Witness> maximize(Operation *op, LinearIndex excess,
                                  LinearIndex index);
  bool checkEnd(Operation *op, const Span &span);
  bool checkStart(Operation *op, const Span &span);
  void report(Operation *op, const Span &span, const Witness &witness,
              const Twine &fault);

  UnitContext &context;
  Suspects &suspects;
  LinearIndices indices;
  DenseMap<Operation *, std::optional<SmallVector<Counter, 1>>> loops;
};

SmallVector<Span> BoundsCheck::findSpans(Operation *op) {
  SmallVector<Span> spans;
  auto add = [&](Value shaped, const LinearIndex &index) {
    spans.push_back({shaped, unsigned(spans.size()), index, index});
  };
  bool takesValueFirst =
      isa<tensor::InsertOp, tensor::InsertSliceOp,
          tensor::ParallelInsertSliceOp, memref::StoreOp, memref::AtomicRMWOp,
          affine::AffineStoreOp, vector::TransferWriteOp>(op);
  Value shaped = op->getOperand(takesValueFirst);
  ValueRange rest = op->getOperands().drop_front(takesValueFirst + 1);

  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op)) {
    // The verifier has checked it.
    if (rest.empty() && cast<ShapedType>(shaped.getType()).hasStaticShape())
      return {};
    for (auto [offset, size, stride] :
         llvm::zip(slice.getMixedOffsets(), slice.getMixedSizes(),
                   slice.getMixedStrides())) {
      LinearIndex length = indices.get(size), step = indices.get(stride);
      if (length.getConstant().value_or(1) <= 0)
        return {};
      add(shaped, indices.get(offset));
      spans.back().last =
          step.getConstant() > 0
              ? spans.back().first.plus(length.minus(1), step.constant)
              : LinearIndex::getLost();
    }
  } else if (auto transfer = dyn_cast<VectorTransferOpInterface>(op)) {
    // Only what `in_bounds` promises is undefined if it is wrong.
    if (transfer.getMask() || isa<vector::MaskOp>(op->getParentOp()) ||
        transfer.hasOutOfBoundsDim() ||
        isa<VectorType>(transfer.getShapedType().getElementType()))
      return {};
    for (Value index : transfer.getIndices())
      add(shaped, indices.get(index));
    for (auto [result, length] :
         llvm::zip(transfer.getPermutationMap().getResults(),
                   transfer.getVectorType().getShape()))
      if (auto dim = dyn_cast<AffineDimExpr>(result))
        spans[dim.getPosition()].last =
            spans[dim.getPosition()].first.plus(length - 1);
  } else if (isa<affine::AffineLoadOp, affine::AffineStoreOp>(op)) {
    AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
    for (AffineExpr result : map.getResults())
      add(shaped, indices.get(result, map, rest));
  } else {
    for (Value index : rest)
      add(shaped, indices.get(index));
  }
  return spans;
}

const std::optional<SmallVector<Counter, 1>> &
BoundsCheck::getCounters(Operation *op) {
  auto [entry, isNew] = loops.try_emplace(op);
  if (isNew)
    entry->second = indices.getCounters(op);
  return entry->second;
}

/// Gives each counter in `excess`, from the innermost out, its first or last
/// value. Nothing if the access may not run in that iteration.
std::optional<Witness> BoundsCheck::maximize(Operation *op, LinearIndex excess,
                                             LinearIndex index) {
  struct Trip {
    LinearIndex length;
    bool isChosen = false;
  };
  SmallVector<Trip> trips;
  Witness witness{std::move(excess), std::move(index)};
  SmallVector<Value> conditions;
  bool hasAssertion = false;
  for (; op != context.unit.op; op = op->getParentOp()) {
    Operation *outer = op->getParentOp();
    hasAssertion |= suspects.asserting.contains(op->getBlock());
    if (!op->getBlock()->isEntryBlock())
      return std::nullopt;
    if (auto branch = dyn_cast<scf::IfOp>(outer);
        branch && !mayTestIndex(branch.getCondition())) {
      conditions.push_back(branch.getCondition());
      continue;
    }
    if (outer == context.unit.op ||
        isa<scf::InParallelOp, scf::ExecuteRegionOp, memref::AllocaScopeOp>(
            outer) ||
        outer->getName().getStringRef() == "gpu.launch")
      continue;
    const auto &counters = getCounters(outer);
    if (!counters)
      return std::nullopt;
    auto isInside = [&](Value value) {
      return outer->isAncestor(value.getParentRegion()->getParentOp());
    };
    bool isChosen = false;
    for (const Counter &counter : *counters) {
      int64_t factor = witness.excess.getFactor(counter.variable);
      if (!factor)
        continue;
      isChosen = true;
      const LinearIndex &value = factor > 0 ? counter.last : counter.first;
      witness.excess = witness.excess.substitute(counter.variable, value);
      witness.index = witness.index.substitute(counter.variable, value);
      witness.counters.emplace_back(outer, counter);
      witness.areLast.push_back(factor > 0);
      for (Trip &trip : trips) {
        trip.isChosen |= trip.length.getFactor(counter.variable) != 0;
        trip.length = trip.length.substitute(counter.variable, value);
      }
    }
    // What varies with the loop in other ways may spare that iteration.
    auto varies = [&](const Trip &trip) {
      return trip.length.isLost ||
             llvm::any_of(trip.length.terms, [&](auto &term) {
               return isInside(term.unknown.value);
             });
    };
    if (isChosen &&
        (llvm::any_of(trips, varies) || llvm::any_of(conditions, isInside) ||
         suspects.asserting.contains(op->getBlock())))
      return std::nullopt;
    for (const Counter &counter : *counters)
      trips.push_back({counter.end.minus(counter.first)});
  }
  for (const auto &[length, isChosen] : trips) {
    std::optional<int64_t> count = length.getConstant();
    if (count ? *count <= 0 : isChosen)
      return std::nullopt;
    witness.surelyRuns &= count.has_value();
  }
  witness.surelyRuns &= !hasAssertion;
  return witness;
}

void BoundsCheck::report(Operation *op, const Span &span,
                         const Witness &witness, const Twine &fault) {
  std::string name = context.nameOf(span.shaped), when;
  std::vector<Note> notes;
  for (auto [entry, isLast] : llvm::zip(witness.counters, witness.areLast)) {
    auto [loop, counter] = entry;
    std::string variable = counter.variable.kind == Quantity::Kind::Index
                               ? context.nameOf(counter.variable.value)
                               : formatv("d{0}", counter.variable.dim).str();
    std::optional<int64_t> value =
        (isLast ? counter.last : counter.first).getConstant();
    std::string state = value ? formatv("{0} is {1}", variable, *value).str()
                              : formatv("{0} has its {1} value", variable,
                                        isLast ? "last" : "first")
                                    .str();
    when += (when.empty() ? ", when " : " and ") + state;
    notes.push_back({UnitContext::getRange(loop),
                     formatv("{0} in this loop's {1} iteration", state,
                             isLast ? "last" : "first")});
  }
  notes.push_back(
      {UnitContext::getRange(span.shaped), name + " is defined here"});
  context
      .report(rules::outOfBounds, op,
              formatv("this {0} is outside {1}{2}: {3}", op->getName(), name,
                      when, fault.str()))
      .notes = std::move(notes);
}

bool BoundsCheck::checkEnd(Operation *op, const Span &span) {
  LinearIndex size = indices.getSize(span.shaped, span.dim);
  LinearIndex excess = span.last.minus(size);
  if (excess.isLost || excess.getConstant().value_or(0) < 0)
    return false;
  std::optional<Witness> witness = maximize(op, excess, span.last);
  if (!witness)
    return false;
  std::optional<int64_t> index = witness->index.getConstant();
  std::optional<int64_t> length = size.getConstant();
  // Nearly all code reads the first element without a test.
  if (index > 0 && !length && witness->surelyRuns) {
    length = context.getShared<UnitShapes>()
                 .analysis.getExtent(Quantity::size(span.shaped, span.dim))
                 .getConstant();
    if (length)
      witness->excess = LinearIndex(*index).minus(*length);
  }
  std::optional<int64_t> past = witness->excess.getConstant();
  if (!(past >= 0))
    return false;
  if (index && length)
    report(op, span, *witness,
           formatv("it reaches index {0} of dim {1}, whose size is {2}", *index,
                   span.dim, *length));
  else
    report(op, span, *witness,
           formatv("it reaches {0} past the last index of dim {1}",
                   *past + 1ull, span.dim));
  return true;
}

bool BoundsCheck::checkStart(Operation *op, const Span &span) {
  LinearIndex excess = LinearIndex(-1).minus(span.first);
  if (excess.isLost || excess.getConstant().value_or(0) < 0)
    return false;
  std::optional<Witness> witness = maximize(op, excess, span.first);
  if (!witness || !(witness->excess.getConstant() >= 0))
    return false;
  report(op, span, *witness,
         formatv("it reaches index {0} of dim {1}", witness->index.constant,
                 span.dim));
  return true;
}

} // namespace

const Rule rules::outOfBounds = {
    .name = "out-of-bounds",
    .severity = Severity::Warning,
    .what = "An access that is outside its tensor or buffer whenever it runs, "
            "or in some iteration of a loop whose bounds are known.",
    .why = "Its behaviour is undefined, and MLIR's verifier sees no index that "
           "is a value. The rule covers loads, stores, extractions and "
           "insertions of elements and of slices, and vector transfers that "
           "claim to be `in_bounds`. A bound may be a size, as in a loop up to "
           "`tensor.dim` that reads element `i + 1`.",
    .skips =
        "Indices that are no sum of multiples of loop variables and sizes. "
        "Accesses that a comparison of integers may guard, and those in "
        "later blocks, in `scf.while` or in ops of unknown dialects.",
    .example = R"mlir(
func.func @last(%row: tensor<8xf32>) -> f32 {
  %c8 = arith.constant 8 : index
  %last = tensor.extract %row[%c8] : tensor<8xf32>
  return %last : f32
})mlir",
    .checkUnit = [](UnitContext &context) { BoundsCheck(context).run(); },
};

} // namespace tlsp
