// The ops of the vector dialect that do not touch a tensor or a memref.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace mlir::vector;

namespace tlsp::eval {

static Index getNumbers(ArrayAttr numbers) {
  return llvm::map_to_vector<4>(numbers.getAsRange<IntegerAttr>(),
                                [](IntegerAttr each) { return each.getInt(); });
}

static std::string getArithName(CombiningKind kind, Type type) {
  bool lacksSuffix = !stringifyEnum(kind).starts_with("max") &&
                     !stringifyEnum(kind).starts_with("min");
  return ("arith." + stringifyEnum(kind) +
          (!lacksSuffix                                 ? ""
           : isa<FloatType>(getElementTypeOrSelf(type)) ? "f"
                                                        : "i"))
      .str();
}

static Combiner getCombiner(CombiningKind kind, Type type, Frame &frame) {
  return getCombiner(getArithName(kind, type), type, frame);
}

Data getMaskAround(Operation *op, Frame &frame) {
  auto around = dyn_cast_if_present<MaskOp>(op->getParentOp());
  return around ? frame[around.getMask()] : fromBool(true);
}

/// Combines the terms of the loops that the result lacks, the accumulator
/// first.
static Data reduce(Operation *op, CombiningKind kind, IndexRef trips,
                   IndexRef resultLoops, std::optional<Data> accumulator,
                   Frame &frame, ElementFn getTerm) {
  Type type = op->getResultTypes()[0];
  Index free(trips);
  for (int64_t loop : resultLoops)
    free[loop] = 1;
  Scalar neutral =
      getNeutral(getArithName(kind, type), getElementTypeOrSelf(type), frame);
  return frame.make(type,
                    [=, &machine = frame.machine, fixed = Index(resultLoops),
                     combine = getCombiner(kind, type, frame),
                     mask = getMaskAround(op, frame)](IndexRef index) {
                      std::optional<Scalar> sum;
                      auto add = [&](const Scalar &term) {
                        sum = sum ? combine(*sum, term) : term;
                      };
                      if (accumulator)
                        add(accumulator->at(index));
                      machine.burn(countElements(free));
                      forEachIndex(free, [&](IndexRef iteration) {
                        Index loops(iteration);
                        for (auto [loop, i] : llvm::zip(fixed, index))
                          loops[loop] = i;
                        if (isSet(mask, loops))
                          add(getTerm(loops));
                      });
                      return sum.value_or(neutral);
                    });
}

static Data contract(ContractionOp op, Frame &frame) {
  Values operands = frame[op->getOperands()];
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  Index trips = inferTrips(maps, operands);
  Type type = getElementTypeOrSelf(op.getType());
  Type from[] = {op.getLhsType().getElementType(),
                 op.getRhsType().getElementType()};
  for (Type each : from)
    if (isa<FloatType>(each) != isa<FloatType>(type))
      unsupported("cannot evaluate a contraction of floats with integers");
  return reduce(
      op, op.getKind(), trips,
      applyMap(maps[2], llvm::to_vector(llvm::seq<int64_t>(trips.size()))),
      operands[2], frame,
      [=, width = frame.machine.getWidth(type),
       multiply =
           getCombiner(CombiningKind::MUL, type, frame)](IndexRef loops) {
        auto promote = [&](int i) -> Scalar {
          Scalar x = operands[i].at(applyMap(maps[i], loops));
          return x.isPoison ? Scalar::poison(width)
                 : isa<FloatType>(type)
                     ? fromFloat(toFloat(x.bits, from[i]), type)
                     : x.bits.sextOrTrunc(width);
        };
        return multiply(promote(0), promote(1));
      });
}

static Data multiplyOuter(OuterProductOp op, Frame &frame) {
  Values in = frame[op->getOperands()];
  Type type = op.getType();
  return frame.make(
      type,
      [=, multiply = getCombiner(CombiningKind::MUL, type, frame),
       combine = getCombiner(op.getKind(), type, frame),
       mask = getMaskAround(op, frame),
       poison = Scalar::poison(frame.machine.getWidth(type))](IndexRef index) {
        if (!isSet(mask, index))
          return in.size() > 2 ? in[2].at(index) : poison;
        Scalar product =
            multiply(in[0].at(index.front()), in[1].at(index.back()));
        return in.size() > 2 ? combine(product, in[2].at(index)) : product;
      });
}

static Values scan(ScanOp op, Frame &frame) {
  Data source = frame[op.getSource()], initial = frame[op.getInitialValue()];
  int64_t axis = op.getReductionDim();
  auto scanTo = [=, &machine = frame.machine, isInclusive = op.getInclusive(),
                 combine = getCombiner(op.getKind(), op.getDestType(), frame)](
                    IndexRef index) {
    Index own(index), rest(index);
    rest.erase(rest.begin() + axis);
    own[axis] = 0;
    machine.burn(index[axis]);
    Scalar sum = isInclusive ? source.at(own) : initial.at(rest);
    for (own[axis] = isInclusive; own[axis] < index[axis] + isInclusive;
         ++own[axis])
      sum = combine(sum, source.at(own));
    return sum;
  };
  return {frame.make(op.getDestType(), scanTo),
          frame.make(op.getInitialValueType(), [=](IndexRef rest) {
            Index index(rest);
            index.insert(index.begin() + axis, source.getSize(axis) - 1);
            return scanTo(index);
          })};
}

/// None if the result is poison.
static std::optional<Slice> findPart(ArrayRef<OpFoldResult> mixed,
                                     const Data &whole, Frame &frame) {
  Index position;
  for (auto [each, size] : llvm::zip(mixed, whole.getShape())) {
    auto value = dyn_cast<Value>(each);
    if (value && frame[value].scalar.isPoison)
      return std::nullopt;
    position.push_back(frame.getInt(each));
    if (position.back() < 0 || position.back() >= size)
      return std::nullopt;
  }
  return Slice(position, whole.getShape().drop_front(position.size()),
               whole.getShape());
}

static Data extract(ExtractOp op, Frame &frame) {
  Data whole = frame[op.getSource()];
  std::optional<Slice> part = findPart(op.getMixedPosition(), whole, frame);
  if (!part)
    return frame.makePoison(op.getType(), frame.getShape(op.getType()));
  Data result = part->extract(whole, frame);
  return isa<VectorType>(op.getType())
             ? reshape(result, frame.getShape(op.getType()), frame)
             : result.atPosition(0);
}

static Data insert(InsertOp op, Frame &frame) {
  Data whole = frame[op.getDest()];
  std::optional<Slice> part = findPart(op.getMixedPosition(), whole, frame);
  if (!part)
    return frame.makePoison(op.getType(), whole.getShape());
  return part->insert(
      reshape(frame[op.getValueToStore()], part->reduce(part->sizes), frame),
      whole, frame);
}

static Data shuffle(ShuffleOp op, Frame &frame) {
  Values in = frame[op->getOperands()];
  return frame.make(op.getType(), [=, mask = op.getMask(),
                                   width = frame.machine.getWidth(
                                       op.getType())](IndexRef index) {
    Index own(index);
    own[0] = mask[index[0]];
    if (own[0] < 0)
      return Scalar::poison(width);
    if (!in[0].getRank())
      return in[own[0]].at();
    bool isSecond = own[0] >= in[0].getSize(0);
    own[0] -= isSecond ? in[0].getSize(0) : 0;
    return in[isSecond].at(own);
  });
}

static Data bitcast(BitCastOp op, Frame &frame) {
  Data source = frame[op.getSource()];
  unsigned from = frame.machine.getWidth(op.getSourceVectorType());
  unsigned to = frame.machine.getWidth(op.getType());
  return frame.make(op.getType(),
                    [=, shape = frame.getShape(op.getType())](IndexRef index) {
                      int64_t first = multiplyAdd(linearize(index, shape), to);
                      SmallVector<Scalar> parts;
                      for (int64_t i = first / from; i * from < first + to; ++i)
                        parts.push_back(source.atPosition(i));
                      Scalar joined = Scalar::join(parts);
                      joined.bits = joined.bits.extractBits(to, first % from);
                      return joined;
                    });
}

static Data makeMask(Type type, Index bounds, Frame &frame) {
  return frame.make(type, [=](IndexRef index) {
    if (index.empty())
      return fromBool(bounds[0] > 0);
    return fromBool(llvm::all_of_zip(index, bounds, std::less()));
  });
}

static Values runMasked(MaskOp op, Frame &frame) {
  Values results = frame.run(op.getMaskRegion());
  if (op.getPassthru())
    results[0] = mapElements(
        frame, {frame[op.getMask()], results[0], frame[op.getPassthru()]},
        /*broadcasts=*/false, select);
  return results;
}

/// As the runner's library prints it.
static std::string spellPrinted(const Scalar &element, Type type) {
  const APInt &bits = element.getDefined();
  if (!isa<FloatType>(type))
    return llvm::toString(bits, 10,
                          /*Signed=*/!type.isIndex() &&
                              !type.isUnsignedInteger() &&
                              bits.getBitWidth() > 1);
  std::string text;
  llvm::raw_string_ostream(text)
      << llvm::format("%g", toDouble(toFloat(bits, type)));
  return text;
}

static void print(PrintOp op, Frame &frame) {
  if (Outside *outside = frame.machine.outside)
    return (void)outside->interpret(op, frame);
  raw_ostream &out = *frame.machine.output;
  if (std::optional<StringRef> text = op.getStringLiteral())
    return void(out << *text);
  if (Value source = op.getSource()) {
    Data data = frame[source];
    if (!data.isScalar() && !data.getRank())
      data = reshape(data, 1, frame);
    out << spellNested(data, "( ", " )", [&](const Scalar &element) {
      return spellPrinted(element, getElementTypeOrSelf(source));
    });
  }
  constexpr const char *marks[] = {"", "\n", ", ", "( ", " )"};
  out << marks[unsigned(op.getPunctuation())];
}

static void addReductions(OpTable &table) {
  table.add(&contract);
  table.add(&multiplyOuter);
  table.add(&scan);
  table.map("vector.fma", table.getLaneFn("math.fma"));
  table.add([](ReductionOp op, Frame &frame) {
    Data source = frame[op.getVector()];
    return reduce(op, op.getKind(), source.getShape(), {},
                  op.getAcc() ? std::optional(frame[op.getAcc()])
                              : std::nullopt,
                  frame, [=](IndexRef index) { return source.at(index); });
  });
  table.add([](MultiDimReductionOp op, Frame &frame) {
    Data source = frame[op.getSource()];
    // The documentation leaves this open; the lowering ignores the accumulator.
    if (op.getReductionDims().empty())
      return source;
    Index kept;
    for (int64_t dimension : llvm::seq(source.getRank()))
      if (!llvm::is_contained(op.getReductionDims(), dimension))
        kept.push_back(dimension);
    return reduce(op, op.getKind(), source.getShape(), kept, frame[op.getAcc()],
                  frame, [=](IndexRef index) { return source.at(index); });
  });
}

static void addSlices(OpTable &table) {
  table.add(&extract);
  table.add(&insert);
  table.add([](ExtractStridedSliceOp op, Frame &frame) {
    Data whole = frame[op.getSource()];
    return Slice(getNumbers(op.getOffsets()), frame.getShape(op.getType()),
                 whole.getShape())
        .extract(whole, frame);
  });
  table.add([](InsertStridedSliceOp op, Frame &frame) {
    Data part = frame[op.getValueToStore()], whole = frame[op.getDest()];
    return Slice(getNumbers(op.getOffsets()), part.getShape(), whole.getShape())
        .insert(part, whole, frame);
  });
  // The position of a scalable part counts in units of vscale.
  table.add([](ScalableExtractOp op, Frame &frame) {
    Data whole = frame[op.getSource()];
    int64_t unit = op.getType().isScalable() ? frame.machine.getVscale() : 1;
    return Slice(op.getPos() * unit, frame.getShape(op.getType()),
                 whole.getShape())
        .extract(whole, frame);
  });
  table.add([](ScalableInsertOp op, Frame &frame) {
    Data part = frame[op.getValueToStore()], whole = frame[op.getDest()];
    int64_t unit =
        op.getSourceVectorType().isScalable() ? frame.machine.getVscale() : 1;
    return Slice(op.getPos() * unit, part.getShape(), whole.getShape())
        .insert(part, whole, frame);
  });
}

static void addRearrangements(OpTable &table) {
  table.add(&shuffle);
  table.add(&bitcast);
  table.add([](BroadcastOp op, Frame &frame) {
    return frame.make(op.getType(),
                      [source = frame[op.getSource()]](IndexRef index) {
                        Index own(index.take_back(source.getRank()));
                        for (auto [i, size] : llvm::zip(own, source.getShape()))
                          i = size == 1 ? 0 : i;
                        return source.at(own);
                      });
  });
  table.add([](ShapeCastOp op, Frame &frame) {
    return reshape(frame[op.getSource()], frame.getShape(op.getType()), frame);
  });
  table.add([](TransposeOp op, Frame &frame) {
    return transpose(frame[op.getVector()], op.getPermutation(), frame);
  });
  table.add([](InterleaveOp op, Frame &frame) {
    return frame.make(op.getType(),
                      [in = frame[op->getOperands()],
                       shape = frame.getShape(op.getType())](IndexRef index) {
                        int64_t position = linearize(index, shape);
                        return in[position % 2].atPosition(position / 2);
                      });
  });
  table.add([](DeinterleaveOp op, Frame &frame) {
    Values halves;
    for (int half : {0, 1})
      halves.push_back(
          frame.make(op.getResultVectorType(),
                     [half, source = frame[op.getSource()]](IndexRef index) {
                       Index own(index);
                       own.back() = 2 * own.back() + half;
                       return source.at(own);
                     }));
    return halves;
  });
  table.add([](ToElementsOp op, Frame &frame) {
    Data source = frame[op.getSource()];
    Values elements;
    forEachIndex(source.getShape(),
                 [&](IndexRef i) { elements.push_back(source.at(i)); });
    return elements;
  });
}

void addVectorOps(OpTable &table) {
  addReductions(table);
  addSlices(table);
  addRearrangements(table);
  table.add(&runMasked);
  table.add(&print);
  table.add([](VectorScaleOp, Frame &frame) {
    return frame.machine.makeIndex(frame.machine.getVscale());
  });
  table.add([](StepOp op, Frame &frame) {
    return frame.make(op.getType(), [&machine = frame.machine](IndexRef index) {
      return machine.makeIndex(index[0]);
    });
  });
  table.add([](CreateMaskOp op, Frame &frame) {
    return makeMask(op.getType(), frame.getInts(op.getOperands()), frame);
  });
  table.add([](ConstantMaskOp op, Frame &frame) {
    Index bounds(op.getMaskDimSizes());
    for (auto [bound, isScalable] :
         llvm::zip(bounds, op.getType().getScalableDims()))
      bound *= isScalable ? frame.machine.getVscale() : 1;
    return makeMask(op.getType(), bounds, frame);
  });
}

} // namespace tlsp::eval
