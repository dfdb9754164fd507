#include "dialect/evaluate/Sampler.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/Lane.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tlsp::eval {

constexpr size_t maxConstants = 12, likeliestBoundaries = 7;
/// The precisions of bf16, f16, f32 and f64.
constexpr unsigned precisions[] = {8, 11, 24, 53};

uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t x = (a + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15 + b;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

void Boundaries::note(const APInt &number) {
  APInt wide = number.sextOrTrunc(128);
  if (integers.size() < maxConstants && !llvm::is_contained(integers, wide))
    integers.push_back(wide);
}

void Boundaries::collect(Attribute attribute) {
  auto noteAll = [&](ArrayRef<AffineExpr> exprs) {
    for (AffineExpr expr : exprs)
      expr.walk([&](AffineExpr part) {
        if (auto constant = dyn_cast<AffineConstantExpr>(part))
          note(APInt(64, constant.getValue(), /*isSigned=*/true));
      });
  };
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    note(integer.getValue());
  else if (auto real = dyn_cast<FloatAttr>(attribute);
           real && floats.size() < maxConstants)
    floats.push_back(toFloat(real.getValue().bitcastToAPInt(), real.getType()));
  else if (auto map = dyn_cast<AffineMapAttr>(attribute))
    noteAll(map.getValue().getResults());
  else if (auto set = dyn_cast<IntegerSetAttr>(attribute))
    noteAll(set.getValue().getConstraints());
  else if (auto numbers = dyn_cast<DenseI64ArrayAttr>(attribute))
    for (int64_t number : numbers.asArrayRef())
      note(APInt(64, ShapedType::isDynamic(number) ? 0 : number,
                 /*isSigned=*/true));
  else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute))
    for (int64_t i = 0; i < std::min<int64_t>(dense.getNumElements(), 4); ++i)
      collect(dense.getValues<Attribute>()[i]);
}

void Boundaries::collect(Operation *root) {
  root->walk([&](Operation *op) {
    for (StringAttr name : op->getName().getAttributeNames())
      if (Attribute attribute = op->getAttr(name))
        collect(attribute);
    for (TypeRange types :
         {TypeRange(op->getResults()), TypeRange(op->getOperands())})
      for (Type type : types)
        if (auto vector = dyn_cast<VectorType>(type))
          for (int64_t size : vector.getShape())
            note(APInt(64, size));
  });
}

std::vector<APInt> Boundaries::makeIntegers(unsigned width) const {
  std::vector<APInt> values;
  auto add = [&](const APInt &value) {
    if (APInt own = value.sextOrTrunc(width); !llvm::is_contained(values, own))
      values.push_back(own);
  };
  APInt one(128, 1), least = APInt::getSignedMinValue(width);
  for (const APInt &value :
       {one - 1, one, -one, least, least - 1, one + 1, one + 2})
    add(value);
  for (const APInt &value : integers)
    for (const APInt &near : {value, value - 1, value + 1, -value})
      add(near);
  for (const APInt &value : {least + 1, -one - 1, one * width, one * width - 1})
    add(value);
  for (unsigned bits : {7, 8, 15, 16, 31, 32})
    if (bits < width)
      add(one << bits), add((one << bits) - 1);
  // Just past a tie, which a second rounding takes for one.
  for (unsigned precision : precisions)
    if (precision + 3 < width && width <= 128)
      add((one << (width - 2)) + (one << (width - 2 - precision)) + 1);
  return values;
}

std::vector<APInt> Boundaries::makeFloats(FloatType type) const {
  std::vector<APInt> values;
  auto add = [&](const APFloat &value) {
    Scalar own = fromFloat(value, type);
    if (!own.isPoison && !llvm::is_contained(values, own.bits))
      values.push_back(own.bits);
  };
  for (double value : {0.0, -0.0, 1.0, double(NAN), HUGE_VAL, -HUGE_VAL, -1.0,
                       0.5, -1.5, 2.5, 0.1, 300.0, -70000.0, 5e9, 1e30, 1e-30})
    add(APFloat(value));
  const llvm::fltSemantics &format = type.getFloatSemantics();
  for (const APFloat &end :
       {APFloat::getLargest(format), APFloat::getSmallest(format)})
    for (APFloat value = toFloat(end.bitcastToAPInt(), type);
         bool negated : {false, true})
      add(negated ? -value : value);
  for (const APFloat &value : floats) {
    add(-value);
    if (Scalar own = fromFloat(value, type); !own.isPoison)
      llvm::append_values(values, own.bits, own.bits + 1, own.bits - 1);
  }
  for (unsigned precision : precisions)
    if (Scalar tie = fromFloat(APFloat(1 + std::ldexp(1, -precision)), type);
        !tie.isPoison)
      values.push_back(tie.bits + 1);
  return values;
}

ArrayRef<APInt> Boundaries::get(Type type, unsigned width) {
  std::vector<APInt> &values = made[type];
  if (values.empty())
    values = isa<FloatType>(type) ? makeFloats(cast<FloatType>(type))
                                  : makeIntegers(width);
  return values;
}

Index Boundaries::getLargeSizes(bool withEnds) const {
  constexpr int64_t leastLarge = 5, greatestTile = 1 << 16;
  Index sizes;
  for (const APInt &number : integers)
    if (number.sge(leastLarge) && number.sle(greatestTile))
      sizes.push_back(number.getSExtValue());
  for (const APInt &number : withEnds ? makeIntegers(32) : std::vector<APInt>())
    if (number.uge(leastLarge))
      sizes.push_back(number.getZExtValue());
  return sizes;
}

/// In the other trials, elements are small and distinct.
bool Sampler::isWild(Type type) const {
  if (type.isIndex())
    return trial % 4 == 3 || (!hasShapes && trial % 4 == 2);
  return trial % 4;
}

int64_t Sampler::getKnob(uint64_t key, int64_t first, bool isSize) {
  hasMadeChoices = true;
  return knobs.try_emplace(key, Knob{first, isSize}).first->second.value;
}

APInt Sampler::makeNumber(Type type, unsigned width, uint64_t key,
                          std::optional<int64_t> position) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    auto part = [&](unsigned i) {
      return makeNumber(complex.getElementType(), width / 2, mix(key, i),
                        position);
    };
    return part(1).concat(part(0));
  }
  uint64_t random = mix(mix(key, trial), position.value_or(0));
  if (!type.isIntOrIndexOrFloat() || width == 1)
    return APInt(64, random).zextOrTrunc(width);
  if (!isWild(type)) {
    // Apart from the first trial, an integer is as likely to be a position.
    bool isPosition = type.isIndex() || (trial % 8 && !isa<FloatType>(type));
    APInt small(64, isPosition
                        ? random % 5
                        : 1 + position.value_or(0) + key % 16 * 7 + trial / 4);
    if (!isa<FloatType>(type))
      return small.zextOrTrunc(width);
    // Sums of whole numbers are exact in any order, but those of sevenths are
    // not.
    return fromFloat(APFloat(small.roundToDouble() / (trial % 8 ? 7 : 1)), type)
        .bits;
  }
  ArrayRef<APInt> values = boundaries.get(type, width);
  // The first inputs take turns in going through all values.
  if (uint64_t turn = trial - trial / 4 - 1 - (key - 1) * values.size();
      !position && key <= 3 && turn < values.size())
    return values[turn];
  unsigned choice = random % 8;
  random /= 8;
  if (!choice)
    return APInt(64, random * 0x9e3779b97f4a7c15)
        .ashr(random % 2 * (random / 2 % 60))
        .sextOrTrunc(width);
  return values[random % (choice < 4
                              ? std::min(values.size(), likeliestBoundaries)
                              : values.size())];
}

std::function<Scalar(int64_t)> Sampler::makeElements(Type type, uint64_t key,
                                                     Machine &machine) {
  unsigned width = machine.getWidth(type);
  type = getElementTypeOrSelf(type);
  hasMadeData = true;
  hasMadeChoices |= type.isIndex() || width == 1;
  return [=, this](int64_t position) {
    Scalar element = makeNumber(type, width, key, position);
    if (reads)
      (*reads)[key][position] = element;
    return element;
  };
}

Index Sampler::chooseShape(ShapedType type, uint64_t key, Machine &machine) {
  if (type.hasStaticShape())
    return machine.getShape(type);
  Index shape = type.hasRank()
                    ? Index(type.getShape())
                    : Index(std::min<int64_t>(
                                getKnob(mix(key, -1), 1 + trial % 3, true), 8),
                            ShapedType::kDynamic);
  constexpr int64_t common[] = {3, 2, 1, 4, 8};
  const int64_t large[] = {largeSize,     largeSize + 4, largeSize - 1,
                           largeSize * 2, largeSize,     1};
  for (auto [i, size] : llvm::enumerate(shape)) {
    if (ShapedType::isStatic(size))
      continue;
    // In every other trial, all sizes start equal.
    uint64_t random = mix(trial % 2 ? mix(key, i) : 0, trial);
    size = getKnob(mix(key, i),
                   largeSize   ? large[random % std::size(large)]
                   : trial % 2 ? 1 + random % 4
                               : common[trial / 2 % 5],
                   /*isSize=*/true);
  }
  return shape;
}

void Sampler::fill(Allocation &buffer, Type type, uint64_t key,
                   Machine &machine) {
  buffer.written.clear();
  buffer.getInitial = makeElements(type, key, machine);
}

Data Sampler::make(Type type, uint64_t key, Frame &frame) {
  Machine &machine = frame.machine;
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped) {
    hasMadeData = hasMadeChoices = true;
    APInt number = makeNumber(type, machine.getWidth(type), key, std::nullopt);
    if (!type.isIndex() || !hasShapes)
      return number;
    return APInt(64, getKnob(key, number.sextOrTrunc(64).getSExtValue(), false),
                 true)
        .sextOrTrunc(machine.indexWidth);
  }
  Index shape = chooseShape(shaped, key, machine);
  if (!isa<BaseMemRefType>(type))
    return frame.makeTensor(
        shape, [shape, get = makeElements(type, key, machine)](IndexRef index) {
          return get(linearize(index, shape));
        });
  uint64_t choice = key;
  View view = layOut(shape, type, [&](int64_t least) {
    choice = mix(choice, 0x100);
    return getKnob(choice, least + (trial % 2 ? mix(choice, trial) % 3 : 0),
                   false);
  });
  fill(*view.buffer, type, key, machine);
  view.buffer->identity = key;
  return view;
}

int64_t Sampler::chooseIteration(int64_t count, uint64_t key) {
  hasMadeData = hasMadeChoices = true;
  uint64_t random = mix(key, trial);
  return random % 4 == 0 ? 0 : random % 4 == 1 ? count - 1 : random / 4 % count;
}

bool Sampler::adjust(const Stop &stop) {
  constexpr unsigned maxAdjustments = 12;
  if (!stop.wish || knobs.empty() || ++adjustments > maxAdjustments)
    return false;
  auto [have, want] = *stop.wish;
  uint64_t random = mix(trial, adjustments);
  SmallVector<std::pair<Knob *, int64_t>> options;
  for (Knob &knob : llvm::make_second_range(knobs)) {
    auto offer = [&](int64_t from, int64_t to) {
      if (knob.value == from && to >= knob.isSize && to <= INT32_MAX)
        options.emplace_back(&knob, to);
    };
    offer(have, want);
    if (!knob.isSize)
      offer(want, have), offer(want - 1, random / 64 % 2);
  }
  if (options.empty())
    for (Knob &knob : llvm::make_second_range(knobs))
      options.emplace_back(&knob,
                           knob.value == want && have > 0 && have <= INT32_MAX
                               ? have
                               : knob.isSize + random / 64 % 2);
  auto [chosen, value] = options[random / 256 % options.size()];
  // Sizes that were equal often have to stay so.
  if (random % 2 && chosen->isSize)
    for (int64_t old = chosen->value;
         Knob &knob : llvm::make_second_range(knobs))
      knob.value = knob.isSize && knob.value == old ? value : knob.value;
  chosen->value = value;
  return true;
}

uint64_t Sampler::getKey(uint64_t address) {
  size_t place = llvm::find(addresses, address) - addresses.begin();
  if (place == addresses.size())
    addresses.push_back(address);
  return mix(place, 0x200);
}

} // namespace tlsp::eval
