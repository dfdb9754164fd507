#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

static constexpr int64_t dynamic = ShapedType::kDynamic;

static SmallVector<int64_t> getContiguousStrides(ArrayRef<int64_t> shape) {
  SmallVector<int64_t> strides(shape.size());
  int64_t running = 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    strides[dim] = running;
    if (running == dynamic || shape[dim] <= 0 ||
        llvm::MulOverflow(running, shape[dim], running))
      running = dynamic;
  }
  return strides;
}

std::optional<StridedLayout> tlsp::getLayout(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return std::nullopt;
  // MLIR would build and simplify an affine expression for this.
  if (hasIdentityLayout(type))
    return StridedLayout{getContiguousStrides(memref.getShape()), 0};
  StridedLayout layout;
  if (failed(memref.getStridesAndOffset(layout.strides, layout.offset)))
    return std::nullopt;
  return layout;
}

bool tlsp::hasIdentityLayout(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && isa<AffineMapAttr>(memref.getLayout()) &&
         memref.getLayout().isIdentity();
}

bool tlsp::isTensorOrMemRef(Type type) {
  return isa<TensorType, BaseMemRefType>(type);
}

bool tlsp::isOpen(Type type) {
  if (!isTensorOrMemRef(type))
    return false;
  if (!cast<ShapedType>(type).hasStaticShape())
    return true;
  if (hasIdentityLayout(type))
    return false;
  std::optional<StridedLayout> layout = getLayout(type);
  return layout && (layout->offset == dynamic ||
                    llvm::is_contained(layout->strides, dynamic));
}

static bool refinesAll(ArrayRef<int64_t> tight, ArrayRef<int64_t> loose) {
  return llvm::equal(tight, loose, [](int64_t known, int64_t stated) {
    return stated == dynamic || known == stated;
  });
}

static Attribute getEncoding(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getEncoding() : Attribute();
}

bool tlsp::hasUnknownEncoding(Type type) {
  auto memref = dyn_cast_if_present<MemRefType>(type);
  Attribute encoding = memref ? memref.getLayout() : getEncoding(type);
  return encoding && containsForeign(encoding);
}

bool tlsp::mayForbidNewShape(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return hasUnknownEncoding(type) ||
         (memref && memref.getLayout().isIdentity() &&
          isForeign(memref.getMemorySpace()));
}

bool tlsp::castAsserts(Type from, Type to) {
  auto dropEncoding = [](Type type) -> Type {
    return getEncoding(type) ? cast<RankedTensorType>(type).dropEncoding()
                             : type;
  };
  return !refines(dropEncoding(from), dropEncoding(to));
}

static bool refinesLayout(MemRefType tight, MemRefType loose) {
  // The identity promises contiguity even where its strides are not numbers.
  if (hasIdentityLayout(loose))
    return hasIdentityLayout(dropContiguousLayout(tight));
  if (tight.getLayout() == loose.getLayout())
    return true;
  std::optional<StridedLayout> known = getLayout(tight),
                               stated = getLayout(loose);
  return known && stated && refinesAll(known->strides, stated->strides) &&
         refinesAll(known->offset, stated->offset);
}

bool tlsp::refines(Type tight, Type loose) {
  if (tight == loose)
    return true;
  if (!isTensorOrMemRef(tight) || !isTensorOrMemRef(loose) ||
      isa<TensorType>(tight) != isa<TensorType>(loose))
    return false;
  auto known = cast<ShapedType>(tight), stated = cast<ShapedType>(loose);
  if (known.getElementType() != stated.getElementType() ||
      getEncoding(known) != getEncoding(stated))
    return false;
  if (auto memref = dyn_cast<BaseMemRefType>(known))
    if (memref.getMemorySpace() != cast<BaseMemRefType>(loose).getMemorySpace())
      return false;
  if (!stated.hasRank())
    return true;
  if (!known.hasRank() || !refinesAll(known.getShape(), stated.getShape()))
    return false;
  return isa<TensorType>(known) ||
         refinesLayout(cast<MemRefType>(known), cast<MemRefType>(stated));
}

static SmallVector<int64_t> keepShared(ArrayRef<int64_t> a,
                                       ArrayRef<int64_t> b) {
  SmallVector<int64_t> shared;
  for (auto [x, y] : llvm::zip_equal(a, b))
    shared.push_back(x == y ? x : dynamic);
  return shared;
}

Type tlsp::generalize(Type a, Type b, Type loose) {
  if (a == b)
    return a;
  auto first = cast<ShapedType>(a), second = cast<ShapedType>(b);
  if (a == loose || b == loose || !first.hasRank() || !second.hasRank() ||
      first.getRank() != second.getRank())
    return loose;
  SmallVector<int64_t> shape = keepShared(first.getShape(), second.getShape());
  if (isa<TensorType>(a) || (hasIdentityLayout(a) && hasIdentityLayout(b)))
    return withShape(a, shape);
  std::optional<StridedLayout> x = getLayout(a), y = getLayout(b);
  if (!x || !y)
    return loose;
  return withShape(loose, shape,
                   StridedLayout{keepShared(x->strides, y->strides),
                                 x->offset == y->offset ? x->offset : dynamic});
}

Type tlsp::withShape(Type type, ArrayRef<int64_t> shape,
                     const std::optional<StridedLayout> &layout) {
  Type element = cast<ShapedType>(type).getElementType();
  if (isa<TensorType>(type))
    return RankedTensorType::get(shape, element, getEncoding(type));
  MemRefLayoutAttrInterface attribute;
  if (auto ranked = dyn_cast<MemRefType>(type))
    attribute = ranked.getLayout();
  if (layout && (!attribute || isa<StridedLayoutAttr>(attribute)))
    attribute = StridedLayoutAttr::get(type.getContext(), layout->offset,
                                       layout->strides);
  Type result = MemRefType::get(shape, element, attribute,
                                cast<BaseMemRefType>(type).getMemorySpace());
  return isa<MemRefType>(type) ? result : dropContiguousLayout(result);
}

Type tlsp::dropContiguousLayout(Type type) {
  std::optional<StridedLayout> layout = getLayout(type);
  if (!layout || layout->offset != 0 ||
      llvm::is_contained(layout->strides, dynamic))
    return type;
  auto memref = cast<MemRefType>(type);
  if (layout->strides != getContiguousStrides(memref.getShape()))
    return type;
  return MemRefType(MemRefType::Builder(memref).setLayout({}));
}

bool tlsp::isShapeCast(Operation *op) {
  return isa_and_nonnull<tensor::CastOp, memref::CastOp>(op);
}
