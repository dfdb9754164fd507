#include "dialect/evaluate/Data.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::eval {

void undefined(const Twine &reason) {
  throw Stop{Stop::Kind::Undefined, reason.str()};
}

void unsupported(const Twine &reason) {
  throw Stop{Stop::Kind::Unsupported, reason.str()};
}

void overflow() {
  throw Stop{Stop::Kind::Excluded, "a size or an index overflows"};
}

void requireEqual(int64_t size, int64_t wanted) {
  if (size != wanted)
    throw Stop{Stop::Kind::Undefined,
               formatv("sizes {0} and {1} must be equal", size, wanted),
               std::pair(size, wanted)};
}

void requireEqual(IndexRef shape, IndexRef wanted) {
  requireEqual(shape.size(), wanted.size());
  for (auto [size, other] : zip(shape, wanted))
    requireEqual(size, other);
}

void requireInside(int64_t index, int64_t size) {
  if (index < 0 || index >= size)
    throw Stop{Stop::Kind::Undefined,
               formatv("index {0} is out of bounds for size {1}", index, size),
               index < 0 || index > INT32_MAX ? std::pair(index, int64_t(0))
                                              : std::pair(size, index + 1)};
}

void requireInside(IndexRef index, IndexRef shape) {
  requireEqual(shape.size(), index.size());
  for (auto [position, size] : zip(index, shape))
    requireInside(position, size);
}

int64_t multiplyAdd(int64_t a, int64_t b, int64_t c) {
  int64_t result;
  if (MulOverflow(a, b, result) || AddOverflow(result, c, result))
    overflow();
  return result;
}

int64_t countElements(IndexRef shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    count = multiplyAdd(count, size);
  return count;
}

Index getRowMajorStrides(IndexRef shape) {
  Index strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i)
    strides[i - 2] = multiplyAdd(strides[i - 1], shape[i - 1]);
  return strides;
}

int64_t linearize(IndexRef index, IndexRef shape) {
  int64_t position = 0;
  for (auto [offset, size] : zip(index, shape))
    position = multiplyAdd(position, size, offset);
  return position;
}

Index delinearize(int64_t position, IndexRef shape) {
  requireInside(position, countElements(shape));
  Index index(shape.size());
  for (size_t i = shape.size(); i--; position /= shape[i])
    index[i] = position % shape[i];
  return index;
}

void forEachIndex(IndexRef shape, function_ref<void(IndexRef)> visit) {
  if (is_contained(shape, 0))
    return;
  Index index(shape.size());
  for (size_t carry = 1; carry;) {
    visit(index);
    for (carry = shape.size(); carry && ++index[carry - 1] == shape[carry - 1];)
      index[--carry] = 0;
  }
}

Scalar Scalar::poison(unsigned width) {
  Scalar result(APInt::getZero(width));
  result.isPoison = true;
  return result;
}

Scalar Scalar::join(ArrayRef<Scalar> parts) {
  Scalar whole = parts.front();
  for (const Scalar &part : parts.drop_front()) {
    whole.bits = part.bits.concat(whole.bits);
    whole.isPoison |= part.isPoison;
    whole.slack = std::max(whole.slack, part.slack);
  }
  return whole;
}

Scalar Scalar::getPart(unsigned index, unsigned width) const {
  Scalar part = *this;
  part.bits = bits.extractBits(width, index * width);
  return part;
}

Scalar Scalar::withSlack(Slack least) const {
  Scalar result = *this;
  result.slack = std::max(slack, least);
  return result;
}

const APInt &Scalar::getDefined() const {
  require(!isPoison, "it depends on a value that is poison or was never set");
  return bits;
}

View View::of(IndexRef shape, std::function<Scalar(int64_t)> getInitial) {
  return {std::make_shared<Allocation>(
              Allocation{countElements(shape), std::move(getInitial)}),
          0, Index(shape), getRowMajorStrides(shape)};
}

int64_t View::locate(IndexRef index) const {
  requireInside(index, sizes);
  require(buffer->owners > 0, "the buffer has been freed");
  int64_t position = offset;
  for (auto [step, stride] : zip(index, strides))
    position = multiplyAdd(step, stride, position);
  position = multiplyAdd(position, cellsPerElement, firstCell);
  require(position >= 0 && position <= buffer->size - cellsPerElement,
          "the view reaches outside its buffer");
  return position;
}

Scalar View::load(IndexRef index) const {
  SmallVector<Scalar, 1> cells;
  int64_t first = locate(index);
  for (int64_t cell = first; cell < first + cellsPerElement; ++cell) {
    auto entry = buffer->written.find(cell);
    cells.push_back(entry == buffer->written.end() ? buffer->getInitial(cell)
                                                   : entry->second);
  }
  return Scalar::join(cells);
}

void View::store(IndexRef index, const Scalar &value) const {
  int64_t first = locate(index);
  for (int64_t i = 0; i < cellsPerElement; ++i)
    buffer->written[first + i] =
        value.getPart(i, value.bits.getBitWidth() / cellsPerElement);
}

View View::freeze() const {
  View frozen = *this;
  frozen.buffer = std::make_shared<Allocation>(*buffer);
  return frozen;
}

IndexRef Data::getShape() const {
  return tensor ? tensor->shape : view ? view->sizes : IndexRef();
}

int64_t Data::getSize(int64_t dimension) const {
  requireInside(dimension, getRank());
  return getShape()[dimension];
}

Scalar Data::at(IndexRef index) const {
  if (!tensor)
    return view ? view->load(index) : scalar;
  requireInside(index, tensor->shape);
  return tensor->getLazily ? tensor->getLazily(index)
                           : tensor->elements[linearize(index, tensor->shape)];
}

} // namespace tlsp::eval
