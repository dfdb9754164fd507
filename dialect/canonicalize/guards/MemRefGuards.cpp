#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace tlsp;

/// The sizes that upstream takes a rank-reducing subview to keep. It tells the
/// dropped unit dimensions by their strides, and gives none if that fails.
static std::optional<SmallVector<int64_t>>
guessKeptSizes(memref::SubViewOp view) {
  ArrayRef<int64_t> sizes = view.getStaticSizes();
  size_t rank = view.getType().getRank();
  if (rank == sizes.size() || rank + llvm::count(sizes, 1) == sizes.size())
    return llvm::to_vector(view.getType().getShape());
  SmallVector<int64_t> before =
      view.getSourceType().getStridesAndOffset().first;
  SmallVector<int64_t> after = view.getType().getStridesAndOffset().first;
  SmallVector<int64_t> kept, dropped;
  for (auto [size, stride] : llvm::zip(sizes, before)) {
    ptrdiff_t spare = llvm::count(before, stride) -
                      llvm::count(dropped, stride) - llvm::count(after, stride);
    if (size == 1 && spare < 0)
      return std::nullopt;
    if (size == 1 && spare > 0)
      dropped.push_back(stride);
    else
      kept.push_back(size);
  }
  return kept.size() == rank ? std::optional(kept) : std::nullopt;
}

constexpr StringLiteral losesTrack =
    "it cannot tell which unit dimension the subview drops";

const Guard guards::dimOfAmbiguousSubview = {
    "memref.dim", "fold", Fault::Kind::Crash, losesTrack, [](Operation *op) {
      auto dim = cast<memref::DimOp>(op);
      auto view = dim.getSource().getDefiningOp<memref::SubViewOp>();
      int64_t index = dim.getConstantIndex().value_or(-1);
      if (!view || index < 0 || index >= view.getType().getRank() ||
          !view.getType().isDynamicDim(index))
        return false;
      auto kept = guessKeptSizes(view);
      return !kept || ShapedType::isStatic((*kept)[index]);
    }};

const Guard guards::subviewIsAmbiguous = {
    "memref.subview", "OpWithOffsetSizesAndStridesConstantArgumentFolder",
    Fault::Kind::Crash, losesTrack, [](Operation *op) {
      return llvm::any_of(op->getOperands(), getConstant<IntegerAttr>) &&
             !guessKeptSizes(cast<memref::SubViewOp>(op));
    }};

static bool mayBeWritten(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    if (isa<ViewLikeOpInterface>(user))
      return llvm::any_of(user->getResults(), mayBeWritten);
    return hasEffect<MemoryEffects::Write>(user, buffer);
  });
}

/// Running the step does not show a write that a loop or a branch puts first.
const Guard guards::bufferIsWritten = {
    "memref.load", "LoadOfToBuffer", Fault::Kind::WrongValue,
    "it reads the tensor instead of its buffer, which the program writes to",
    [](Operation *op) {
      Value buffer = op->getOperand(0);
      return getProducer(buffer, "bufferization.to_buffer") &&
             mayBeWritten(buffer);
    }};
