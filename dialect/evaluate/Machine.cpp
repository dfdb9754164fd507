#include "dialect/evaluate/Machine.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace tlsp::eval {

/// Keeps the sums of sizes from overflowing.
constexpr int64_t maxSize = int64_t(1) << 40;
/// Keeps a read of a lazy element from overflowing the stack.
constexpr unsigned maxLazyDepth = 100;

Attribute getLiteral(Operation *op) {
  if (!op || !op->hasTrait<OpTrait::ConstantLike>())
    return {};
  Attribute value = op->getAttr("value");
  return value ? value : op->getAttr("values");
}

bool canEvaluate(Operation *op) {
  return OpTable::get().find(op) || isReadable(getLiteral(op));
}

unsigned getIndexWidth(Operation *op) {
  return DataLayout::closest(op).getTypeSizeInBits(
      IndexType::get(op->getContext()));
}

unsigned Machine::getWidth(Type type) const {
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    type = shaped.getElementType();
    if (auto vector = dyn_cast<VectorType>(type)) {
      if (vector.isScalable() || vector.getNumElements() > 1024)
        unsupported("cannot evaluate elements that are such long vectors");
      return vector.getNumElements() * getWidth(vector);
    }
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getWidth(complex.getElementType());
  if (auto real = dyn_cast<FloatType>(type))
    return APFloat::getSizeInBits(real.getFloatSemantics());
  if (auto integer = dyn_cast<IntegerType>(type)) {
    if (!integer.getWidth() || integer.getWidth() > 4096)
      unsupported("cannot evaluate integers of " + Twine(integer.getWidth()) +
                  " bits");
    return integer.getWidth();
  }
  return type.isIndex() ? indexWidth : 64;
}

Scalar Machine::makeIndex(int64_t value) const {
  if (!llvm::isIntN(indexWidth, value))
    overflow();
  return APInt(indexWidth, value, /*isSigned=*/true);
}

Operation *Machine::findSymbol(Operation *from, SymbolRefAttr name) {
  // A draft stands beside its original, under the same name, which no table of
  // symbols allows.
  if (outside)
    return SymbolTable::lookupNearestSymbolFrom(scope, name);
  if (!symbols)
    symbols = std::make_unique<SymbolTableCollection>();
  return symbols->lookupNearestSymbolFrom(from, name);
}

Index Machine::getShape(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return {};
  if (!shaped.hasStaticShape())
    unsupported("cannot tell the sizes of its result");
  Index shape(shaped.getShape());
  if (auto vector = dyn_cast<VectorType>(type))
    for (auto [size, isScalable] : llvm::zip(shape, vector.getScalableDims()))
      size *= isScalable ? getVscale() : 1;
  return shape;
}

void Machine::turn() {
  constexpr unsigned maxAbridgedTurns = 200;
  burn();
  // Other inputs may end the loop sooner, and there is little fuel for all.
  if (++turns > maxAbridgedTurns && abridgesLoops)
    throw Stop{Stop::Kind::OutOfFuel, "the run has spent its fuel"};
}

void Machine::iterate(IndexRef trips, function_ref<void(IndexRef)> visit) {
  constexpr int64_t longestWhole = 6, abridged = 4;
  Index counts(trips);
  for (int64_t &count : counts)
    if (abridgesLoops && count > longestWhole)
      count = abridged;
  forEachIndex(counts, [&](IndexRef index) {
    burn();
    Index iteration(index);
    for (auto [i, count, all] : llvm::zip(iteration, counts, trips))
      i = i == count - 1 ? all - 1 : i;
    visit(iteration);
  });
}

Data Frame::operator[](Value value) const {
  auto entry = values.find(value);
  if (entry == values.end())
    unsupported("it uses a value before that is defined");
  return entry->second;
}

Values Frame::operator[](ValueRange range) const {
  return llvm::map_to_vector<2>(range, [&](Value v) { return (*this)[v]; });
}

/// The stride of a dimension that has one element is free, so the type's holds.
static View conform(View view, MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t offset;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return view;
  bool isEmpty = llvm::is_contained(view.sizes, 0);
  auto meet = [&](int64_t &actual, int64_t typed, bool isFree) {
    if (ShapedType::isDynamic(typed))
      return;
    if (!isFree && actual != typed)
      throw Stop{Stop::Kind::Undefined,
                 "the layout of a memref contradicts its type",
                 std::pair(actual, typed)};
    actual = typed;
  };
  meet(view.offset, offset, isEmpty);
  for (auto [stride, typed, size] :
       llvm::zip(view.strides, strides, view.sizes))
    meet(stride, typed, isEmpty || size == 1);
  return view;
}

void Frame::set(Value value, Data data) {
  if (auto type = dyn_cast<ShapedType>(value.getType());
      type && (!machine.trustsSizes || isa<VectorType>(type))) {
    if (data.isScalar() || isa<BaseMemRefType>(type) != bool(data.view))
      unsupported("cannot evaluate a value of this type");
    if (isa<VectorType>(type)) {
      requireEqual(data.getShape(), machine.getShape(type));
    } else if (type.hasRank()) {
      requireEqual(data.getRank(), type.getRank());
      for (auto [size, typed] : llvm::zip(data.getShape(), type.getShape()))
        requireEqual(size, ShapedType::isDynamic(typed) ? size : typed);
    }
    if (auto memref = dyn_cast<MemRefType>(type))
      data = conform(*data.view, memref);
  }
  values.insert_or_assign(value, std::move(data));
}

void Frame::set(ValueRange range, ArrayRef<Data> data) {
  if (range.size() != data.size())
    unsupported("cannot evaluate this form of the op");
  for (auto [value, each] : llvm::zip(range, data))
    set(value, each);
}

bool Frame::isTrue(Value value) const {
  machine.hasComputed = true;
  return !(*this)[value].atPosition(0).getDefined().isZero();
}

int64_t Frame::getInt(OpFoldResult number) const {
  if (auto attribute = dyn_cast<Attribute>(number))
    return cast<IntegerAttr>(attribute).getValue().getSExtValue();
  return (*this)[cast<Value>(number)]
      .atPosition(0)
      .getDefined()
      .sextOrTrunc(64)
      .getSExtValue();
}

Index Frame::getInts(ValueRange range) const {
  return llvm::map_to_vector<4>(range, [&](Value v) { return getInt(v); });
}

Index Frame::getInts(ArrayRef<OpFoldResult> range) const {
  return llvm::map_to_vector<4>(range, [&](auto v) { return getInt(v); });
}

static void requireSizes(IndexRef shape) {
  for (int64_t size : shape) {
    if (size < 0)
      throw Stop{Stop::Kind::Undefined, "a size is negative",
                 std::pair(size, 1)};
    if (size > maxSize)
      overflow();
  }
}

Index Frame::getShape(Type type, ValueRange dynamicSizes) const {
  if (dynamicSizes.empty())
    return machine.getShape(type);
  Index shape(cast<ShapedType>(type).getShape());
  auto next = dynamicSizes.begin();
  for (int64_t &size : shape)
    size = ShapedType::isDynamic(size) ? getInt(*next++) : size;
  requireSizes(shape);
  return shape;
}

Data Frame::makeTensor(IndexRef shape, ElementFn element) const {
  requireSizes(shape);
  Tensor tensor{Index(shape)};
  Operation *op = machine.current;
  for (Value operand : op ? op->getOperands() : ValueRange())
    if (auto entry = values.find(operand);
        entry != values.end() && entry->second.tensor)
      tensor.depth = std::max(tensor.depth, entry->second.tensor->depth);
  int64_t count = countElements(shape);
  if (count > machine.eagerElements && ++tensor.depth < maxLazyDepth) {
    tensor.getLazily = [&machine = machine, op,
                        element = std::move(element)](IndexRef index) {
      machine.burn();
      Operation *reader = std::exchange(machine.current, op);
      Scalar result = element(index);
      machine.current = reader;
      return result;
    };
    return tensor;
  }
  machine.burn(count);
  tensor.depth = 0;
  tensor.elements.reserve(count);
  forEachIndex(shape,
               [&](IndexRef i) { tensor.elements.push_back(element(i)); });
  return tensor;
}

Data Frame::make(Type type, ElementFn element) const {
  if (!isa<ShapedType>(type))
    return element({});
  return makeTensor(machine.getShape(type), std::move(element));
}

Data Frame::makePoison(Type type, IndexRef shape) const {
  Scalar poison = Scalar::poison(machine.getWidth(type));
  if (isa<BaseMemRefType>(type))
    return View::of(shape, [=](int64_t) { return poison; });
  if (!isa<ShapedType>(type))
    return poison;
  countElements(shape);
  return Tensor{Index(shape), {}, [=](IndexRef) { return poison; }};
}

Data Frame::readAll(const View &view) const {
  bool isLazy = countElements(view.sizes) > machine.eagerElements;
  if (isLazy) {
    machine.burn(view.buffer->written.size());
    for (int64_t cell : llvm::make_first_range(view.buffer->written))
      if (cell < countElements(view.sizes))
        machine.landmarks.push_back(delinearize(cell, view.sizes));
  }
  return makeTensor(view.sizes, [source = isLazy ? view.freeze() : view](
                                    IndexRef i) { return source.load(i); });
}

View Frame::copyToBuffer(Data tensor) {
  return View::of(tensor.getShape(), [=](int64_t position) {
    return tensor.atPosition(position);
  });
}

void Frame::run(Operation *op) {
  machine.burn();
  machine.reachedWatched |= op == machine.watched;
  Operation *outer = std::exchange(machine.current, op);
  if (const OpTable::Meaning *meaning = OpTable::get().find(op))
    set(op->getResults(), (*meaning)(op, *this));
  else if (Attribute literal = getLiteral(op); isReadable(literal))
    set(op->getResult(0), readLiteral(literal, op->getResultTypes()[0], *this));
  else if (machine.outside)
    set(op->getResults(), machine.outside->interpret(op, *this));
  else
    unsupported("cannot evaluate '" + op->getName().getStringRef() + "'");
  machine.current = outer;
}

Values Frame::run(Region &region, ArrayRef<Data> arguments) {
  if (region.empty())
    return {};
  Block *block = &region.front();
  set(block->getArguments(), arguments);
  while (true) {
    if (block->empty())
      return {};
    Operation *last = &block->back();
    for (Operation &op : llvm::drop_end(*block))
      run(&op);
    // A terminator that only hands values over has no meaning of its own.
    if (!last->getNumSuccessors()) {
      if (canEvaluate(last) || !last->mightHaveTrait<OpTrait::IsTerminator>())
        run(last);
      return (*this)[last->getOperands()];
    }
    Operation *outer = std::exchange(machine.current, last);
    machine.turn();
    machine.reachedWatched |= last == machine.watched;
    unsigned taken = chooseSuccessor(last, *this);
    block = last->getSuccessor(taken);
    set(block->getArguments(), (*this)[cast<BranchOpInterface>(last)
                                           .getSuccessorOperands(taken)
                                           .getForwardedOperands()]);
    machine.current = outer;
  }
}

RegionFn Frame::capture(Region &region) const {
  auto frame = std::make_shared<Frame>(machine);
  SetVector<Value> used;
  getUsedValuesDefinedAbove(region, used);
  for (Value value : used)
    frame->values[value] = (*this)[value];
  return [frame, &region](ArrayRef<Data> arguments, IndexRef loops) {
    frame->loops.assign(loops.begin(), loops.end());
    return frame->run(region, arguments);
  };
}

} // namespace tlsp::eval
