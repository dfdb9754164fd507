// TOSA's ops on layout, windows, shapes and control.

#include "dialect/evaluate/ops/TosaOps.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tlsp::eval {
namespace {

IndexRef getNumbers(Operation *op, StringRef name) {
  return op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef();
}

/// The numbers in a shape operand.
Index readShape(Operation *op, unsigned operand, Frame &frame,
                std::optional<size_t> length = {}) {
  Data data = frame[op->getOperand(operand)];
  if (data.isScalar())
    unsupported("cannot tell the value of a shape");
  Index numbers = readInts(data, frame);
  requireEqual(numbers.size(), length.value_or(numbers.size()));
  return numbers;
}

Data makeShape(Index numbers, Frame &frame) {
  return frame.makeTensor(numbers.size(), [=](IndexRef index) {
    return APInt(64, numbers[index[0]], /*isSigned=*/true);
  });
}

Data getRanked(Operation *op, unsigned operand, size_t rank, Frame &frame) {
  Data data = frame[op->getOperand(operand)];
  requireEqual(data.getRank(), rank);
  return data;
}

/// Sums of products in the type of an op's result, after zero points.
struct Accumulator {
  Accumulator(Operation *op, Frame &frame)
      : lane(op, frame.machine), in(frame[op->getOperands()]),
        add(getCombiner("tosa.add", lane.type, frame)),
        subtract(getCombiner("tosa.sub", lane.type, frame)),
        multiply(getCombiner("tosa.product", lane.type, frame)) {}

  Scalar get(unsigned operand, IndexRef index) const {
    Scalar x = in[operand].at(index);
    if (x.isPoison)
      return lane.poison();
    return isa<FloatType>(lane.type) && isa<FloatType>(lane.types[operand])
               ? lane.round(toFloat(x.bits, lane.types[operand]))
               : x.bits.sextOrTrunc(lane.width);
  }
  /// The zero points are the last two operands.
  Scalar addProduct(const Scalar &sum, IndexRef left, IndexRef right,
                    bool isPadding = false) const {
    Scalar zero = get(in.size() - 2, 0);
    return add(sum, multiply(subtract(isPadding ? zero : get(0, left), zero),
                             subtract(get(1, right), get(in.size() - 1, 0))));
  }
  /// The order of a sum is left open.
  Scalar finish(const Scalar &sum) const {
    return sum.withSlack(Slack::Rounding);
  }

  Lane lane;
  Values in;
  Combiner add, subtract, multiply;
};

/// A kernel that slides over the middle dimensions of a tensor.
struct Window {
  Window(Operation *op, IndexRef source, IndexRef kernel)
      : source(source), kernel(kernel), shape(source),
        strides(getNumbers(op, "stride")), isTransposed(op->hasAttr("out_pad")),
        pads(getNumbers(op, isTransposed ? "out_pad" : "pad")),
        dilations(kernel.size(), 1) {
    if (op->hasAttr("dilation"))
      dilations = Index(getNumbers(op, "dilation"));
    for (auto [i, size] : llvm::enumerate(kernel)) {
      int64_t padding = pads[2 * i] + pads[2 * i + 1];
      int64_t span = source[i + 1] - 1 + padding - (size - 1) * dilations[i];
      require(isTransposed || (span >= 0 && span % strides[i] == 0),
              "the kernel and the stride do not fit the input");
      shape[i + 1] = isTransposed
                         ? (source[i + 1] - 1) * strides[i] + padding + size
                         : span / strides[i] + 1;
    }
  }

  /// Gives each place in the kernel with its place in the source or its
  /// padding.
  void slide(IndexRef index, Machine &machine,
             function_ref<void(IndexRef tap, Index place, bool isPadding)>
                 visit) const {
    machine.iterate(kernel, [&](IndexRef tap) {
      Index place(index);
      bool isPadding = false;
      for (auto [i, step] : llvm::enumerate(tap)) {
        int64_t &at = place[i + 1];
        at = isTransposed ? at - pads[2 * i] - step
                          : at * strides[i] - pads[2 * i] + step * dilations[i];
        if (isTransposed && std::exchange(at, at / strides[i]) % strides[i])
          return;
        isPadding |= at < 0 || at >= source[i + 1];
      }
      if (!isPadding || !isTransposed)
        visit(tap, place, isPadding);
    });
  }

  Index source, kernel, shape, strides;
  bool isTransposed;
  Index pads, dilations;
};

Data convolve(Operation *op, Frame &frame) {
  size_t rank = getNumbers(op, "stride").size() + 2;
  Data input = getRanked(op, 0, rank, frame),
       weights = getRanked(op, 1, rank, frame);
  bool isDepthwise = op->getName().stripDialect() == "depthwise_conv2d";
  IndexRef sizes = weights.getShape();
  Window window(op, input.getShape(), sizes.slice(!isDepthwise, rank - 2));
  int64_t channels = input.getShape().back(), multiplier = sizes.back();
  requireEqual(channels, sizes[rank - 1 - isDepthwise]);
  window.shape.back() = isDepthwise ? channels * multiplier : sizes.front();
  int64_t biases = getRanked(op, 2, 1, frame).getSize(0);
  requireEqual(biases, biases == 1 ? 1 : window.shape.back());
  return frame.makeTensor(window.shape, [=, &machine = frame.machine,
                                         sums = Accumulator(op, frame)](
                                            IndexRef index) {
    Scalar sum = APInt::getZero(sums.lane.width);
    int64_t out = index.back();
    window.slide(
        index, machine, [&](IndexRef tap, Index place, bool isPadding) {
          machine.iterate(isDepthwise ? 1 : channels, [&](IndexRef channel) {
            Index weight(tap);
            weight.push_back(place.back() =
                                 isDepthwise ? out / multiplier : channel[0]);
            if (isDepthwise)
              weight.push_back(out % multiplier);
            else
              weight.insert(weight.begin(), out);
            sum = sums.addProduct(sum, place, weight, isPadding);
          });
        });
    return sums.finish(sums.add(sum, sums.get(2, out % biases)));
  });
}

Data multiplyMatrices(Operation *op, Frame &frame) {
  Index a(getRanked(op, 0, 3, frame).getShape()),
      b(getRanked(op, 1, 3, frame).getShape());
  requireEqual(b, {a[0], a[2], b[2]});
  return frame.makeTensor(
      {a[0], a[1], b[2]},
      [=, &machine = frame.machine, sums = Accumulator(op, frame)](IndexRef i) {
        Scalar sum = APInt::getZero(sums.lane.width);
        machine.iterate(a[2], [&](IndexRef k) {
          sum = sums.addProduct(sum, {i[0], i[1], k[0]}, {i[0], k[0], i[2]});
        });
        return sums.finish(sum);
      });
}

Data poolMaximum(Operation *op, Frame &frame) {
  Data input = getRanked(op, 0, 4, frame);
  Window window(op, input.getShape(), getNumbers(op, "kernel"));
  Type type = op->getResultTypes()[0];
  Lane lane(op, frame.machine);
  Scalar lowest =
      lane.isFloat()
          ? APFloat::getLargest(cast<FloatType>(lane.type).getFloatSemantics(),
                                /*Negative=*/true)
                .bitcastToAPInt()
          : APInt::getSignedMinValue(lane.width);
  return frame.makeTensor(
      window.shape,
      [=, &machine = frame.machine,
       pick = getCombiner("tosa.maximum", type, frame)](IndexRef index) {
        std::optional<Scalar> best;
        window.slide(index, machine,
                     [&](IndexRef, Index place, bool isPadding) {
                       Scalar next = isPadding ? lowest : input.at(place);
                       best = best ? pick(*best, next) : next;
                     });
        return best.value_or(Scalar::poison(machine.getWidth(type)));
      });
}

Data poolAverage(Operation *op, Frame &frame) {
  Data input = getRanked(op, 0, 4, frame);
  Window window(op, input.getShape(), getNumbers(op, "kernel"));
  Lane lane(op, frame.machine);
  auto read = [=](const Scalar &x) {
    return lane.isFloat() ? toDouble(toFloat(x.getDefined(), lane.type))
                          : x.getDefined().signedRoundToDouble();
  };
  return frame.makeTensor(
      window.shape,
      [=, &machine = frame.machine,
       from = read(frame[op->getOperand(1)].atPosition(0)),
       to = read(frame[op->getOperand(2)].atPosition(0))](
          IndexRef index) -> Scalar {
        double sum = 0, count = 0;
        window.slide(index, machine,
                     [&](IndexRef, Index place, bool isPadding) {
                       if (isPadding)
                         return;
                       sum += read(input.at(place)) - from;
                       ++count;
                     });
        if (lane.isFloat())
          return lane.approximate(sum / count);
        require(count, "a window holds only padding");
        return APInt(64, int64_t(std::round(sum / count) + to),
                     /*isSigned=*/true)
            .truncSSat(std::min(lane.width, 63u))
            .sext(lane.width);
      });
}

Data findMaximum(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  int64_t axis = getNumber(op, "axis"), length = source.getSize(axis);
  Index shape(source.getShape());
  shape.erase(shape.begin() + axis);
  return frame.makeTensor(
      shape,
      [=, &machine = frame.machine, width = Lane(op, frame.machine).width,
       pick = getCombiner("tosa.maximum", op->getOperandTypes()[0], frame),
       isEqual = getCombiner("tosa.equal", op->getOperandTypes()[0], frame)](
          IndexRef index) {
        Index own(index);
        own.insert(own.begin() + axis, 0);
        Scalar best = source.at(own);
        int64_t place = 0;
        machine.iterate(length, [&](IndexRef i) {
          own[axis] = i[0];
          Scalar next = pick(best, source.at(own));
          // One NaN is no greater than another.
          if (isEqual(best, next).getDefined().isZero() &&
              !(isEqual(best, best).bits | isEqual(next, next).bits).isZero())
            place = i[0];
          best = next;
        });
        return APInt(64, place).zextOrTrunc(width);
      });
}

Data resize(Operation *op, Frame &frame) {
  Data input = getRanked(op, 0, 4, frame);
  Index scale = readShape(op, 1, frame, 4), offset = readShape(op, 2, frame, 2),
        border = readShape(op, 3, frame, 2), shape(input.getShape());
  require(*llvm::min_element(scale) > 0, "a scale is not positive");
  for (int i : {0, 1})
    shape[i + 1] =
        (multiplyAdd(shape[i + 1] - 1, scale[2 * i], border[i] - offset[i])) /
            scale[2 * i + 1] +
        1;
  return frame.makeTensor(
      shape,
      [=, lane = Lane(op, frame.machine, op->getResultTypes()[0]),
       isNearest = hasMode(op, "mode", "NEAREST")](IndexRef index) -> Scalar {
        double sum = 0;
        for (int corner : {0, 1, 2, 3}) {
          Index place(index);
          double weight = 1;
          for (int i : {0, 1}) {
            int64_t unit = scale[2 * i],
                    at = multiplyAdd(index[i + 1], scale[2 * i + 1], offset[i]);
            int64_t rest = llvm::mod(at, unit);
            bool isUpper = isNearest ? 2 * rest >= unit : corner >> i & 1;
            place[i + 1] = std::max<int64_t>(
                0, std::min(llvm::divideFloorSigned(at, unit) + isUpper,
                            input.getSize(i + 1) - 1));
            weight *= isUpper ? rest : unit - rest;
          }
          Scalar x = input.at(place);
          if (isNearest)
            return x.isPoison ? lane.poison() : x.bits.sextOrTrunc(lane.width);
          if (weight)
            sum += weight * (lane.isFloat()
                                 ? toDouble(toFloat(x.getDefined(), lane.type))
                                 : x.getDefined().signedRoundToDouble());
        }
        if (lane.isFloat())
          return lane.approximate(sum / scale[0] / scale[2]);
        return llvm::APIntOps::RoundDoubleToAPInt(sum, 64).sextOrTrunc(
            lane.width);
      });
}

Data pad(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  Index amounts = readShape(op, 1, frame, 2 * source.getRank()), low, shape;
  for (auto [i, size] : llvm::enumerate(source.getShape())) {
    require(amounts[2 * i] >= 0 && amounts[2 * i + 1] >= 0,
            "the padding is negative");
    low.push_back(amounts[2 * i]);
    shape.push_back(
        multiplyAdd(multiplyAdd(size, 1, low[i]), 1, amounts[2 * i + 1]));
  }
  Data filled =
      frame.makeTensor(shape, [value = frame[op->getOperand(2)].atPosition(0)](
                                  IndexRef) { return value; });
  return Slice(low, source.getShape(), shape).insert(source, filled, frame);
}

Data scatter(Operation *op, Frame &frame) {
  Data whole = getRanked(op, 0, 3, frame), indices = getRanked(op, 1, 2, frame),
       source = frame[op->getOperand(2)];
  requireEqual(source.getShape(),
               {whole.getSize(0), indices.getSize(1), whole.getSize(2)});
  View result = Frame::copyToBuffer(whole);
  frame.machine.burn(countElements(source.getShape()));
  forEachIndex(source.getShape(), [&](IndexRef i) {
    Index place = {i[0], indices.at(i.drop_back()).getDefined().getSExtValue(),
                   i[2]};
    require(!result.buffer->written.contains(result.locate(place)),
            "its indices are not unique");
    result.store(place, source.at(i));
  });
  return frame.readAll(result);
}

void addLayoutOps(OpTable &table) {
  table.addIdentities("tosa.identity");
  table.add("tosa.pad", &pad);
  table.add("tosa.scatter", &scatter);
  table.add("tosa.gather", [](Operation *op, Frame &frame) {
    Data whole = getRanked(op, 0, 3, frame),
         indices = getRanked(op, 1, 2, frame);
    requireEqual(indices.getSize(0), whole.getSize(0));
    return frame.makeTensor(
        {whole.getSize(0), indices.getSize(1), whole.getSize(2)},
        [=](IndexRef i) {
          return whole.at(
              {i[0], indices.at(i.drop_back()).getDefined().getSExtValue(),
               i[2]});
        });
  });
  table.add("tosa.concat", [](Operation *op, Frame &frame) {
    return concatenate(frame[op->getOperands()], getNumber(op, "axis"), frame);
  });
  table.add("tosa.transpose", [](Operation *op, Frame &frame) {
    auto order = op->getAttrOfType<DenseI32ArrayAttr>("perms").asArrayRef();
    return transpose(frame[op->getOperand(0)], Index(order), frame);
  });
  table.add("tosa.reshape", [](Operation *op, Frame &frame) {
    Data source = frame[op->getOperand(0)];
    Index shape = readShape(op, 1, frame);
    if (int64_t *open = llvm::find(shape, -1); open != shape.end()) {
      require(countElements(shape), "the size that is left open could be any");
      *open = countElements(source.getShape()) / -countElements(shape);
    }
    return reshape(source, shape, frame);
  });
  table.add("tosa.reverse", [](Operation *op, Frame &frame) {
    Data source = frame[op->getOperand(0)];
    return frame.makeTensor(source.getShape(),
                            [=, axis = getNumber(op, "axis")](IndexRef index) {
                              int64_t size = source.getSize(axis);
                              Index own(index);
                              own[axis] = size - 1 - own[axis];
                              return source.at(own);
                            });
  });
  table.add("tosa.slice", [](Operation *op, Frame &frame) {
    Data whole = frame[op->getOperand(0)];
    Index start = readShape(op, 1, frame, whole.getRank()),
          sizes = readShape(op, 2, frame, whole.getRank());
    for (auto [size, first, all] : llvm::zip(sizes, start, whole.getShape()))
      size = size == -1 ? multiplyAdd(first, -1, all) : size;
    return Slice(start, sizes, whole.getShape()).extract(whole, frame);
  });
  table.add("tosa.tile", [](Operation *op, Frame &frame) {
    Data source = frame[op->getOperand(0)];
    Index shape = readShape(op, 1, frame, source.getRank());
    for (auto [times, size] : llvm::zip(shape, source.getShape()))
      times = multiplyAdd(times, size);
    return frame.makeTensor(shape, [=](IndexRef index) {
      Index own(index);
      for (auto [i, size] : llvm::zip(own, source.getShape()))
        i %= size;
      return source.at(own);
    });
  });
}

void addShapeOps(OpTable &table) {
  using N = int64_t;
  constexpr std::pair<const char *, N (*)(N, N)> functions[] = {
      {"add", [](N a, N b) { return multiplyAdd(a, 1, b); }},
      {"sub", [](N a, N b) { return multiplyAdd(b, -1, a); }},
      {"mul", [](N a, N b) { return multiplyAdd(a, b); }},
      {"max", [](N a, N b) { return std::max(a, b); }},
      {"min", [](N a, N b) { return std::min(a, b); }},
      {"mod", [](N a, N b) { return requireInside(0, b), llvm::mod(a, b); }},
      {"div_floor",
       [](N a, N b) {
         return requireInside(0, b), llvm::divideFloorSigned(a, b);
       }},
      {"div_ceil",
       [](N a, N b) {
         return requireInside(0, b), llvm::divideCeilSigned(a, b);
       }},
      {"exp2", [](N a, N) { return requireInside(a, 63), N(1) << a; }},
      {"log2_floor",
       [](N a, N) { return requireInside(0, a), N(llvm::Log2_64(a)); }},
      {"log2_ceil",
       [](N a, N) { return requireInside(0, a), N(llvm::Log2_64_Ceil(a)); }}};
  for (auto [name, function] : functions)
    table.add(std::string("tosa.") + name + "_shape",
              [call = function](Operation *op, Frame &frame) {
                Index numbers = readShape(op, 0, frame);
                for (auto [a, b] :
                     llvm::zip(numbers,
                               readShape(op, op->getNumOperands() - 1, frame)))
                  a = call(a, b);
                return makeShape(numbers, frame);
              });
  table.add("tosa.dim", [](Operation *op, Frame &frame) {
    return makeShape({frame[op->getOperand(0)].getSize(getNumber(op, "axis"))},
                     frame);
  });
  table.add("tosa.concat_shape", [](Operation *op, Frame &frame) {
    Index numbers;
    for (unsigned i = 0; i < op->getNumOperands(); ++i)
      numbers.append(readShape(op, i, frame));
    return makeShape(numbers, frame);
  });
  table.add("tosa.slice_shape", [](Operation *op, Frame &frame) {
    Index numbers = readShape(op, 0, frame);
    return Slice(readShape(op, 1, frame), readShape(op, 2, frame),
                 numbers.size())
        .extract(makeShape(numbers, frame), frame);
  });
}

} // namespace

void addTosaOps(OpTable &table) {
  addLayoutOps(table);
  addShapeOps(table);
  table.add(
      "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.transpose_conv2d",
      &convolve);
  table.add("tosa.matmul", &multiplyMatrices);
  table.add("tosa.max_pool2d", &poolMaximum);
  table.add("tosa.avg_pool2d", &poolAverage);
  table.add("tosa.argmax", &findMaximum);
  table.add("tosa.resize", &resize);
  table.add("tosa.cond_if", [](Operation *op, Frame &frame) {
    Region &taken = op->getRegion(!frame.isTrue(op->getOperand(0)));
    return frame.run(taken, frame[op->getOperands().drop_front().take_front(
                                taken.getNumArguments())]);
  });
  table.add("tosa.while_loop", [](Operation *op, Frame &frame) {
    Values carried = frame[op->getOperands()];
    while (!frame.run(op->getRegion(0), carried)[0]
                .atPosition(0)
                .getDefined()
                .isZero()) {
      frame.machine.turn();
      carried = frame.run(op->getRegion(1), carried);
    }
    return carried;
  });
}

} // namespace tlsp::eval
