// The sizes of TOSA's ops, by its specification. MLIR lets a negative number in
// a shape stand for one that is to be inferred.

#include "dialect/analysis/shapes/ops/OpRules.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp;

static bool isLeftOpen(Value shape, int64_t position) {
  return Quantity::element(shape, position).getWritten().value_or(0) < 0;
}

namespace {
class TosaRules {
public:
  TosaRules(Operation *op, SizeListener &listener)
      : op(op), result(op->getResult(0)), listener(listener) {}

  void state() {
    TypeSwitch<Operation *>(op)
        .Case<tosa::IdentityOp, tosa::NegateOp, tosa::RescaleOp,
              tosa::ReverseOp, tosa::TableOp, tosa::CastFromBlockScaledOp>(
            [&](auto) { stateSameShape(result, op->getOperand(0), listener); })
        .Case<tosa::ReduceAllOp, tosa::ReduceAnyOp, tosa::ReduceMaxOp,
              tosa::ReduceMinOp, tosa::ReduceProductOp, tosa::ReduceSumOp>(
            [&](auto op) {
              giveEach([&](int64_t dim) {
                return dim == op.getAxis() ? Size(1) : in(0, dim);
              });
            })
        .Case([&](tosa::ArgMaxOp op) {
          giveEach(
              [&](int64_t dim) { return in(0, dim + (dim >= op.getAxis())); });
        })
        .Case([&](tosa::TransposeOp op) {
          giveEach([&](int64_t dim) { return in(0, op.getPerms()[dim]); });
        })
        .Case([&](tosa::ConcatOp op) {
          stateConcatenation(op, op.getAxis(), listener);
        })
        .Case<tosa::Conv2DOp, tosa::Conv3DOp>([&](auto op) {
          stateWindows(op, /*firstKernelDim=*/1);
          stateChannels();
        })
        .Case([&](tosa::DepthwiseConv2DOp op) {
          stateWindows(op, /*firstKernelDim=*/0);
          listener.equal(in(0, 3), in(1, 2));
          give(3, in(1, 2) * in(1, 3));
        })
        .Case<tosa::AvgPool2dOp, tosa::MaxPool2dOp>(
            [&](auto op) { statePooling(op); })
        .Case<tosa::TransposeConv2DOp, tosa::MatMulOp, tosa::GatherOp,
              tosa::ScatterOp, tosa::RFFT2dOp, tosa::PadOp, tosa::SliceOp,
              tosa::TileOp, tosa::ResizeOp, tosa::ReshapeOp>(
            [&](auto op) { state(op); });
  }

private:
  Size in(unsigned operand, int64_t dim) {
    return Size::dim(op->getOperand(operand), dim);
  }
  void give(int64_t dim, const Size &size) {
    listener.equal(Size::dim(result, dim), size);
  }
  void giveEach(function_ref<std::optional<Size>(int64_t)> getSize) {
    for (int64_t dim : llvm::seq(getRank(result)))
      if (std::optional<Size> size = getSize(dim))
        give(dim, *size);
  }

  /// Of the spatial dim `axis`, which comes after the batch.
  template <typename Op>
  void giveWindows(Op op, int64_t axis, const Size &window) {
    Size padded =
        in(0, axis + 1) + op.getPad()[2 * axis] + op.getPad()[2 * axis + 1];
    give(axis + 1, floorDiv(padded - window, op.getStride()[axis]) + 1);
  }

  template <typename Op>
  void stateWindows(Op op, int64_t firstKernelDim) {
    give(0, in(0, 0));
    for (auto [axis, dilation] : llvm::enumerate(op.getDilation()))
      giveWindows(op, axis, (in(1, firstKernelDim + axis) - 1) * dilation + 1);
  }

  template <typename Op>
  void statePooling(Op op) {
    give(0, in(0, 0));
    for (auto [axis, window] : llvm::enumerate(op.getKernel()))
      giveWindows(op, axis, window);
    give(3, in(0, 3));
  }

  void stateChannels() {
    int64_t last = getRank(result) - 1;
    listener.equal(in(0, last), in(1, last));
    give(last, in(1, 0));
    listener.oneOrEqual(in(2, 0), Size::dim(result, last));
  }

  void state(tosa::TransposeConv2DOp op) {
    give(0, in(0, 0));
    for (auto [axis, stride] : llvm::enumerate(op.getStride()))
      give(axis + 1, (in(0, axis + 1) - 1) * stride + op.getOutPad()[2 * axis] +
                         op.getOutPad()[2 * axis + 1] + in(1, axis + 1));
    stateChannels();
  }

  void state(tosa::MatMulOp) {
    give(0, in(0, 0));
    give(0, in(1, 0));
    give(1, in(0, 1));
    give(2, in(1, 2));
    listener.equal(in(0, 2), in(1, 1));
  }

  void state(tosa::GatherOp) {
    give(0, in(0, 0));
    give(0, in(1, 0));
    give(1, in(1, 1));
    give(2, in(0, 2));
  }

  void state(tosa::ScatterOp op) {
    stateSameShape(result, op.getValuesIn(), listener);
    give(0, in(1, 0));
    give(0, in(2, 0));
    give(2, in(2, 2));
    listener.equal(in(1, 1), in(2, 1));
  }

  void state(tosa::RFFT2dOp op) {
    for (Value part : op.getResults()) {
      result = part;
      giveEach([&](int64_t dim) {
        return dim < 2 ? in(0, dim) : floorDiv(in(0, dim), 2) + 1;
      });
    }
  }

  void state(tosa::PadOp op) {
    Value padding = op.getPadding();
    giveEach([&](int64_t dim) -> std::optional<Size> {
      if (isLeftOpen(padding, 2 * dim) || isLeftOpen(padding, 2 * dim + 1))
        return std::nullopt;
      return in(0, dim) + Size::element(padding, 2 * dim) +
             Size::element(padding, 2 * dim + 1);
    });
  }

  void state(tosa::SliceOp op) {
    giveEach([&](int64_t dim) -> std::optional<Size> {
      if (!isLeftOpen(op.getSize(), dim))
        return Size::element(op.getSize(), dim);
      if (isLeftOpen(op.getStart(), dim))
        return std::nullopt;
      return in(0, dim) - Size::element(op.getStart(), dim);
    });
  }

  void state(tosa::TileOp op) {
    giveEach([&](int64_t dim) -> std::optional<Size> {
      if (isLeftOpen(op.getMultiples(), dim))
        return std::nullopt;
      return in(0, dim) * Size::element(op.getMultiples(), dim);
    });
  }

  void state(tosa::ResizeOp op) {
    give(0, in(0, 0));
    for (int64_t axis : {0, 1}) {
      Size span =
          (in(0, axis + 1) - 1) * Size::element(op.getScale(), 2 * axis) -
          Size::element(op.getOffset(), axis) +
          Size::element(op.getBorder(), axis);
      give(axis + 1,
           floorDiv(span, Size::element(op.getScale(), 2 * axis + 1)) + 1);
    }
    give(3, in(0, 3));
  }

  /// Its sizes need a choice, so `defineSizeByRules` has them.
  void state(tosa::ReshapeOp op) { listener.sameCount(result, op.getInput1()); }

  Operation *op;
  Value result;
  SizeListener &listener;
};
} // namespace

void tlsp::stateTosaRules(Operation *op, SizeListener &listener) {
  if (op->getNumResults())
    TosaRules(op, listener).state();
}
