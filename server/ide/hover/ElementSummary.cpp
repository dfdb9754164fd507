#include "server/ide/hover/ElementSummary.h"
#include "dialect/evaluate/Literals.h"
#include "server/ide/ShortText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

/// Of the numbers of one type. NaNs are neither least nor greatest.
struct Tally {
  explicit Tally(Type type)
      : type(type), real(dyn_cast<FloatType>(type)),
        width(real ? APFloat::getSizeInBits(real.getFloatSemantics())
              : type.isIndex() ? IndexType::kInternalStorageBitWidth
                               : type.getIntOrFloatBitWidth()),
        size(llvm::divideCeil(width, 8)) {}

  APInt read(const char *bytes) const {
    APInt bits(8 * size, 0);
    llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(bytes),
                            size);
    return bits.trunc(width);
  }

  APFloat toReal(const APInt &bits) { return {real.getFloatSemantics(), bits}; }

  bool isLess(const APInt &a, const APInt &b) {
    return real                                     ? toReal(a) < toReal(b)
           : type.isUnsignedInteger() || width == 1 ? a.ult(b)
                                                    : a.slt(b);
  }

  void add(const APInt &bits, uint64_t times) {
    if (real && toReal(bits).isNaN()) {
      nans += times;
      return;
    }
    infinities += real && toReal(bits).isInfinity() ? times : 0;
    if (!least || isLess(bits, *least))
      least = bits;
    if (!greatest || isLess(*greatest, bits))
      greatest = bits;
  }

  /// A narrow type has few values, so each is decoded only once.
  template <typename Bits>
  void addByCounting(StringRef bytes) {
    std::vector<uint64_t> counts(1 << 8 * sizeof(Bits));
    for (const char *at = bytes.begin(); at < bytes.end(); at += sizeof(Bits))
      ++counts[llvm::support::endian::read<Bits>(at, llvm::endianness::little)];
    for (auto [bits, times] : llvm::enumerate(counts))
      if (times)
        add(APInt(64, bits).trunc(width), times);
  }

  template <typename Number>
  void addAsHost(StringRef bytes) {
    const char *ends[2] = {};
    Number low{}, high{}, number;
    for (const char *at = bytes.begin(); at < bytes.end();
         at += sizeof number) {
      std::memcpy(&number, at, sizeof number);
      if constexpr (std::is_floating_point_v<Number>) {
        nans += std::isnan(number);
        infinities += std::isinf(number);
        if (std::isnan(number))
          continue;
      }
      if (!ends[0] || number < low)
        low = number, ends[0] = at;
      if (!ends[1] || number > high)
        high = number, ends[1] = at;
    }
    for (const char *end : ends)
      if (end)
        add(read(end), /*times=*/0);
  }

  void addAll(StringRef bytes) {
    bool isUnsigned = type.isUnsignedInteger();
    if (size == 1)
      addByCounting<uint8_t>(bytes);
    else if (size == 2)
      addByCounting<uint16_t>(bytes);
    else if (width == 32)
      real         ? addAsHost<float>(bytes)
      : isUnsigned ? addAsHost<uint32_t>(bytes)
                   : addAsHost<int32_t>(bytes);
    else if (width == 64)
      real         ? addAsHost<double>(bytes)
      : isUnsigned ? addAsHost<uint64_t>(bytes)
                   : addAsHost<int64_t>(bytes);
    else
      for (const char *at = bytes.begin(); at < bytes.end(); at += size)
        add(read(at), 1);
  }

  std::string spell(const APInt &bits) const {
    return eval::describeElement(bits, type);
  }

  Type type;
  FloatType real;
  /// In bits, and in bytes.
  unsigned width, size;
  std::optional<APInt> least, greatest;
  uint64_t nans = 0, infinities = 0;
};

/// A byte for each of `count` bits.
std::string unpackBits(StringRef packed, uint64_t count) {
  std::string bytes(count, 0);
  for (uint64_t i = 0; i < count; ++i)
    bytes[i] = packed[i / 8] >> i % 8 & 1;
  return bytes;
}

} // namespace

std::string summarizeElements(ShapedType type, StringRef bytes, Markup markup,
                              bool mayBeSplat) {
  constexpr size_t shownElements = 8;
  auto complex = dyn_cast<ComplexType>(type.getElementType());
  Type number = complex ? complex.getElementType() : type.getElementType();
  if (!type.hasStaticShape() || !number.isIntOrIndexOrFloat() ||
      number.isInteger(0) || type.getNumElements() <= 0)
    return "";
  Tally tally(number);
  uint64_t elements = type.getNumElements();
  size_t size = tally.size * (complex ? 2 : 1);
  std::string unpacked;
  if (type.getElementType().isInteger(1) &&
      bytes.size() == llvm::divideCeil(elements, 8))
    bytes = unpacked = unpackBits(bytes, elements);
  auto spellAt = [&](size_t i) {
    auto part = [&](size_t offset) {
      return tally.spell(tally.read(&bytes.data()[i * size + offset]));
    };
    return complex ? "(" + part(0) + ", " + part(tally.size) + ")" : part(0);
  };
  if (bytes.size() == size && (mayBeSplat || elements == 1))
    return (elements == 1 ? "Its one element is "
                          : formatv("All {0} elements are ", elements).str()) +
           markup.code(spellAt(0)) + ".";
  if (bytes.size() % size || bytes.size() / size != elements)
    return formatv("Its data has {0}, which does not fit {1} of {2}.",
                   count(bytes.size(), "byte"), count(elements, "element"),
                   count(size, "byte"));

  std::vector<std::string> first;
  for (size_t i = 0; i < std::min<uint64_t>(elements, shownElements); ++i)
    first.push_back(spellAt(i));
  if (elements > shownElements)
    first.push_back("…");
  tally.addAll(bytes);
  std::vector<std::string> parts;
  if (tally.least)
    parts.push_back("least " + markup.code(tally.spell(*tally.least)) +
                    ", greatest " + markup.code(tally.spell(*tally.greatest)));
  if (tally.real)
    parts.push_back(
        formatv("{0} NaN, {1} infinite", tally.nans, tally.infinities));
  return formatv("{0} elements: {1}; {2}{3}.", elements,
                 markup.code(llvm::join(first, ", ")),
                 complex ? "of their parts, " : "", llvm::join(parts, "; "));
}

} // namespace tlsp
