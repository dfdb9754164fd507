#include "server/lint/mistakes/CastChoice.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

StringRef findShapeCast(Type from, Type to, StringRef neighbour) {
  if (tensor::CastOp::areCastCompatible(from, to))
    return neighbour.starts_with("stablehlo.") ? "stablehlo.convert"
                                               : "tensor.cast";
  return memref::CastOp::areCastCompatible(from, to) ? "memref.cast" : "";
}

StringRef findCast(Type from, Type to, StringRef neighbour) {
  if (StringRef cast = findShapeCast(from, to, neighbour); !cast.empty())
    return cast;
  if (memref::MemorySpaceCastOp::areCastCompatible(from, to))
    return "memref.memory_space_cast";
  Type a = getElementTypeOrSelf(from), b = getElementTypeOrSelf(to);
  auto shaped = dyn_cast<ShapedType>(from);
  if (a == b || !a.isIntOrIndexOrFloat() || !b.isIntOrIndexOrFloat() ||
      (shaped ? Type(shaped.clone(b)) : b) != to)
    return "";
  if (neighbour.starts_with("stablehlo."))
    return "stablehlo.convert";
  if (neighbour.starts_with("tosa."))
    return "tosa.cast";
  if (isa<FloatType>(a) != isa<FloatType>(b))
    return "";
  if (a.isIndex() || b.isIndex())
    return "arith.index_cast";
  bool widens = a.getIntOrFloatBitWidth() < b.getIntOrFloatBitWidth();
  if (isa<FloatType>(a))
    return widens ? "arith.extf" : "arith.truncf";
  bool isUnsigned = a.isInteger(1) || neighbour.ends_with("ui");
  return !widens ? "arith.trunci" : isUnsigned ? "arith.extui" : "arith.extsi";
}

std::string writeCast(StringRef name, StringRef cast, StringRef value,
                      StringRef from, StringRef to) {
  return formatv(cast == "stablehlo.convert" || cast == "tosa.cast"
                     ? "{0} = {1} {2} : ({3}) -> {4}"
                     : "{0} = {1} {2} : {3} to {4}",
                 name, cast, value, from, to);
}

bool assertsLayout(Type from, Type to) {
  std::optional<StridedLayout> old = getLayout(from), now = getLayout(to);
  if (!old || !now || hasIdentityLayout(from))
    return false;
  auto isClaimed = [](int64_t before, int64_t after) {
    return ShapedType::isDynamic(before) && ShapedType::isStatic(after);
  };
  return isClaimed(old->offset, now->offset) ||
         llvm::any_of(llvm::zip(old->strides, now->strides),
                      [&](auto pair) { return std::apply(isClaimed, pair); });
}

bool knowsMore(Type from, Type to) {
  auto a = dyn_cast<ShapedType>(from), b = dyn_cast<ShapedType>(to);
  return a && b && a.hasRank() &&
         (!b.hasRank() || a.getNumDynamicDims() < b.getNumDynamicDims());
}

} // namespace tlsp
