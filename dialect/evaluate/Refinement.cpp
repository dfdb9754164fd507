#include "dialect/evaluate/Refinement.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/ops/Lane.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace tlsp::eval {
namespace {

constexpr unsigned toleratedUlps = 8;
/// No rewrite makes a loop turn this many times as often.
constexpr unsigned endlessFactor = 8;
constexpr size_t randomSamples = 16, maxLandmarks = 16;

/// Rounding errors grow with `scale`, or with the value if that is greater.
bool refinesFloat(const Scalar &before, const Scalar &after, FloatType type,
                  double scale = 0) {
  APFloat old = toFloat(before.bits, type), now = toFloat(after.bits, type);
  if (old.isNaN() || now.isNaN())
    return old.isNaN() == now.isNaN();
  if (before.slack == Slack::None)
    return before.bits == after.bits;
  if (before.slack == Slack::SignOfZero || old == now || !old.isFinite())
    return old == now;
  // What the host computes has the precision of a double at best.
  int precision = std::min(type.getFPMantissaWidth(), 53u);
  double ulp = std::max(
      std::ldexp(std::max(scale, std::abs(toDouble(old))), 1 - precision),
      toDouble(APFloat::getSmallest(type.getFloatSemantics())));
  return std::abs(toDouble(old - now)) <=
         (precision > 11 ? toleratedUlps : 1) * ulp;
}

bool refines(const Scalar &before, const Scalar &after, Type type) {
  if (before.isPoison || after.isPoison)
    return before.isPoison;
  if (before.bits.getBitWidth() != after.bits.getBitWidth())
    unsupported("cannot compare values of different types");
  if (before.bits == after.bits || before.slack == Slack::Any)
    return true;
  if (auto real = dyn_cast<FloatType>(type))
    return refinesFloat(before, after, real);
  auto complex = dyn_cast<ComplexType>(type);
  auto part = complex ? dyn_cast<FloatType>(complex.getElementType()) : nullptr;
  if (!part)
    return false;
  unsigned width = before.bits.getBitWidth() / 2;
  double scale = 0;
  for (unsigned i : {0, 1})
    if (APFloat value = toFloat(before.getPart(i, width).bits, part);
        !value.isNaN())
      scale += std::abs(toDouble(value));
  // No document says what the library's functions give for infinite parts.
  if (before.slack == Slack::Rounding && std::isinf(scale))
    return true;
  return llvm::all_of(llvm::seq(2), [&](int i) {
    return refinesFloat(before.getPart(i, width), after.getPart(i, width), part,
                        scale);
  });
}

std::string spellIndex(IndexRef index) {
  return llvm::formatv("[{0}]", llvm::make_range(index.begin(), index.end()));
}

std::string describeStop(const std::optional<Stop> &stop) {
  if (!stop)
    return "defined";
  return stop->kind == Stop::Kind::Aborted ? "stopped by an assertion"
                                           : "undefined (" + stop->reason + ")";
}

struct Comparison {
  using Found = std::optional<Difference>;

  static Found compareElements(const Scalar &old, const Scalar &now, Type type,
                               std::string part, IndexRef index) {
    if (refines(old, now, type))
      return std::nullopt;
    return Difference{std::move(part),
                      describeElement(old, type),
                      describeElement(now, type),
                      {},
                      0,
                      Index(index)};
  }

  Found compareAt(const Data &old, const Data &now, Type type, IndexRef index) {
    Scalar was = old.at(index), is;
    try {
      is = now.at(index);
    } catch (const Stop &stop) {
      if (stop.kind != Stop::Kind::Undefined)
        throw;
      if (!was.isPoison)
        return Difference{"the program", "defined", describeStop(stop)};
    }
    Found found = compareElements(was, is, type, "", index);
    if (found && !index.empty())
      found->part = "element " + spellIndex(index) + " of";
    return found;
  }

  SmallVector<Index> sample(IndexRef shape) const {
    SmallVector<Index> samples;
    int64_t count = countElements(shape);
    for (const Machine *machine : machines)
      for (IndexRef mark : ArrayRef(machine->landmarks).take_back(maxLandmarks))
        for (size_t i = 0; mark.size() == shape.size() && i <= 2 * shape.size();
             ++i) {
          Index &near = samples.emplace_back(mark);
          if (i)
            near[(i - 1) / 2] += i % 2 ? 1 : -1;
          if (!llvm::all_of_zip(near, shape, std::less<uint64_t>()))
            samples.pop_back();
        }
    llvm::append_values(samples, delinearize(0, shape),
                        delinearize(count - 1, shape));
    for (size_t i = 0; i < randomSamples; ++i)
      samples.push_back(delinearize(mix(i, machines[0]->fuel) % count, shape));
    llvm::sort(samples);
    samples.erase(llvm::unique(samples), samples.end());
    return samples;
  }

  static Found compareLayouts(const View &old, const View &now) {
    if (old.buffer->identity != now.buffer->identity)
      return Difference{"the buffer of", "one", "another"};
    if (old.offset * old.cellsPerElement + old.firstCell !=
        now.offset * now.cellsPerElement + now.firstCell)
      return Difference{"the offset of", std::to_string(old.offset),
                        std::to_string(now.offset)};
    for (auto [size, was, is] : llvm::zip(old.sizes, old.strides, now.strides))
      if (size > 1 && was != is)
        return Difference{"the list of strides of", spellIndex(old.strides),
                          spellIndex(now.strides)};
    return std::nullopt;
  }

  Found compareValues(const Data &old, const Data &now, Type type) {
    IndexRef shape = old.getShape();
    if (shape != now.getShape())
      return Difference{"the shape of", spellIndex(shape),
                        spellIndex(now.getShape())};
    int64_t count = countElements(shape);
    if (!count || (!maxElements && isa<TensorType>(type)) ||
        (old.view && old.view->buffer->owners <= 0))
      return std::nullopt;
    type = getElementTypeOrSelf(type);
    if (old.view && now.view && old.view->buffer->identity &&
        now.view->buffer->identity) {
      Found found = compareLayouts(*old.view, *now.view);
      return found ? found
                   : compareBuffers(*old.view->buffer, *now.view->buffer, type);
    }
    Found found;
    auto compare = [&](IndexRef index) {
      found = found ? found : compareAt(old, now, type, index);
    };
    if (count <= maxElements)
      forEachIndex(shape, compare);
    else
      llvm::for_each(sample(shape), compare);
    return found;
  }

  Found compareBuffers(const Allocation &old, const Allocation &now,
                       Type type) {
    // A leak changes no value.
    if (now.owners < old.owners)
      return Difference{"the buffer of", "kept", "freed", {}, old.identity};
    if (old.owners <= 0)
      return std::nullopt;
    SmallVector<int64_t> cells(llvm::make_first_range(old.written));
    llvm::append_range(cells, llvm::make_first_range(now.written));
    llvm::sort(cells);
    for (int64_t cell : cells) {
      auto get = [&](const Allocation &buffer) {
        return buffer.written.contains(cell) ? buffer.written.at(cell)
                                             : buffer.getInitial(cell);
      };
      Scalar was = get(old);
      bool isWhole = machines[0]->getWidth(type) == was.bits.getBitWidth();
      if (Found found = compareElements(
              was, get(now), isWhole ? type : IndexType::get(type.getContext()),
              "", cell)) {
        found->part = llvm::formatv("cell {0} in the buffer of", cell);
        found->buffer = old.identity;
        return found;
      }
    }
    return std::nullopt;
  }

  Found compareEffects(Trial &before, Trial &after) {
    for (auto [old, now] : llvm::zip_longest(before.effects, after.effects)) {
      auto name = [](const std::optional<Trial::Effect> &effect) {
        return effect ? "'" + effect->op->getName().getStringRef().str() + "'"
                      : "none";
      };
      if (!old || !now || old->kind != now->kind ||
          old->operands.size() != now->operands.size())
        return Difference{"the next op with an effect", name(old),
                          name(old) == name(now) ? "another one" : name(now)};
      for (auto [was, is, type] :
           llvm::zip(old->operands, now->operands, old->types))
        if (Found found = compareValues(was, is, type)) {
          if (found->part.empty() || found->part.ends_with(" of"))
            found->part += (found->part.empty() ? "what " : " what ") +
                           name(old) + " is given";
          return found;
        }
    }
    return std::nullopt;
  }

  /// A buffer that one side never met is there as it was at first.
  Found compareMemory(Trial &before, Trial &after) {
    for (auto [own, other] :
         {std::pair(&before, &after), std::pair(&after, &before)})
      for (auto &[identity, shared] : own->buffers) {
        auto &[buffer, type] = shared;
        std::shared_ptr<Allocation> twin =
            other->buffers.lookup(identity).first;
        if (twin && own == &after)
          continue;
        Allocation untouched{buffer->size, buffer->getInitial};
        untouched.identity = identity;
        const Allocation &mate = twin ? *twin : untouched;
        if (Found found = compareBuffers(own == &before ? *buffer : mate,
                                         own == &before ? mate : *buffer,
                                         getElementTypeOrSelf(type)))
          return found;
      }
    return std::nullopt;
  }

  const Machine *machines[2];
  int64_t maxElements;
};

} // namespace

std::optional<Difference> findDifference(Trial &before, Trial &after,
                                         TypeRange resultTypes,
                                         int64_t maxElements) {
  if (after.stop && after.stop->kind == Stop::Kind::OutOfFuel &&
      after.machine.turns > endlessFactor * (before.machine.turns + 4))
    return Difference{"the program", "one that ends", "one that runs on"};
  if (after.stop && after.stop->kind != Stop::Kind::Undefined &&
      after.stop->kind != Stop::Kind::Aborted)
    throw *after.stop;
  if (describeStop(before.stop) != describeStop(after.stop))
    return Difference{"the program", describeStop(before.stop),
                      describeStop(after.stop)};
  Comparison comparison{{&before.machine, &after.machine}, maxElements};
  if (auto found = comparison.compareEffects(before, after);
      found || before.stop)
    return found;
  if (before.results.size() != after.results.size())
    unsupported("cannot compare different lists of results");
  for (auto [i, old, now] : llvm::enumerate(before.results, after.results))
    if (auto found = comparison.compareValues(old, now, resultTypes[i])) {
      if (!found->buffer && found->part != "the program")
        found->result = i;
      return found;
    }
  return comparison.compareMemory(before, after);
}

std::optional<Difference> findDifference(const Data &before, const Data &after,
                                         Type type, const Machine &machine,
                                         int64_t maxElements) {
  return Comparison{{&machine, &machine}, maxElements}.compareValues(
      before, after, type);
}

} // namespace tlsp::eval
