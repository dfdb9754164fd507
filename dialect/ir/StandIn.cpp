#include "dialect/ir/StandIn.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/Dialect/SCF/IR/DeviceMappingInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FoldInterfaces.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

#include "dialect/ir/StandInDialect.cpp.inc"
#define GET_OP_CLASSES
#include "dialect/ir/StandInOps.cpp.inc"

namespace {
template <typename Base>
struct SpellingStorage : Base {
  using KeyTy = StringRef;
  explicit SpellingStorage(StringRef spelling) : spelling(spelling) {}
  bool operator==(StringRef key) const { return key == spelling; }
  static SpellingStorage *construct(StorageUniquer::StorageAllocator &allocator,
                                    StringRef key) {
    return new (allocator.allocate<SpellingStorage>())
        SpellingStorage(allocator.copyInto(key));
  }
  StringRef spelling;
};

struct ForeignAttr : Attribute::AttrBase<ForeignAttr, Attribute,
                                         SpellingStorage<AttributeStorage>,
                                         DeviceMappingAttrInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ForeignAttr)
  using Base::Base;
  static constexpr StringLiteral name = "tlsp.foreign_attribute";
  StringRef getSpelling() const { return getImpl()->spelling; }

  // It may map a loop to a device. Only lowerings ask how.
  int64_t getMappingId() const { return 0; }
  bool isLinearMapping() const { return false; }
  int64_t getRelativeIndex() const { return 0; }
};

struct ForeignLayoutAttr
    : Attribute::AttrBase<ForeignLayoutAttr, Attribute,
                          SpellingStorage<AttributeStorage>,
                          MemRefLayoutAttrInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ForeignLayoutAttr)
  using Base::Base;
  static constexpr StringLiteral name = "tlsp.foreign_layout";
  StringRef getSpelling() const { return getImpl()->spelling; }

  AffineMap getAffineMap() const { return AffineMap::get(getContext()); }
  bool isIdentity() const { return false; }
  LogicalResult verifyLayout(ArrayRef<int64_t>,
                             function_ref<InFlightDiagnostic()>) const {
    return success();
  }
  LogicalResult getStridesAndOffset(ArrayRef<int64_t>,
                                    SmallVectorImpl<int64_t> &,
                                    int64_t &) const {
    return failure();
  }
};

struct ForeignType
    : Type::TypeBase<ForeignType, Type, SpellingStorage<TypeStorage>,
                     MemRefElementTypeInterface::Trait,
                     VectorElementTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ForeignType)
  using Base::Base;
  static constexpr StringLiteral name = "tlsp.foreign_type";
  StringRef getSpelling() const { return getImpl()->spelling; }
};

struct KeepConstantsInside : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *) const override { return true; }
};

thread_local std::vector<Attribute> directAttributes;
thread_local std::vector<Type> directTypes;
thread_local std::vector<StringRef> directHexData;
} // namespace

template <typename T>
static T findDirect(const std::vector<T> &table, StringRef spelling) {
  size_t index = 0;
  if (spelling.getAsInteger(10, index) || index >= table.size())
    return {};
  return table[index];
}

static Attribute decodeHexData(StringRef digits, Type type) {
  auto shaped = dyn_cast_if_present<ShapedType>(type);
  std::string bytes;
  bool isSplat = false;
  if (!shaped || !shaped.hasStaticShape() ||
      !shaped.getElementType().isIntOrFloat() ||
      llvm::endianness::native != llvm::endianness::little ||
      digits.size() % 2 || !llvm::tryGetFromHex(digits, bytes) ||
      !DenseElementsAttr::isValidRawBuffer(shaped, {bytes.data(), bytes.size()},
                                           isSplat))
    return {};
  return DenseElementsAttr::getFromRawBuffer(shaped,
                                             {bytes.data(), bytes.size()});
}

void StandInDialect::initialize() {
  addOperations<StandInOp, StandInTerminatorOp>();
  addAttributes<ForeignAttr, ForeignLayoutAttr>();
  addTypes<ForeignType>();
  addInterfaces<KeepConstantsInside>();
}

Attribute StandInDialect::parseAttribute(DialectAsmParser &parser,
                                         Type type) const {
  StringRef spelling = parser.getFullSymbolSpec();
  if (Attribute direct = findDirect(directAttributes, spelling))
    return direct;
  if (StringRef index = spelling; index.consume_front("+"))
    return decodeHexData(findDirect(directHexData, index), type);
  if (succeeded(parser.parseOptionalStar())) {
    uint64_t id = 0;
    Attribute referenced = UnitAttr::get(getContext());
    if (parser.parseInteger(id) || parser.parseColon() ||
        (!spelling.rtrim().ends_with(":") && parser.parseAttribute(referenced)))
      return {};
    Attribute &distinct = distinctAttributes[{id, referenced}];
    return distinct ? distinct : distinct = DistinctAttr::create(referenced);
  }
  if (spelling.consume_front(foreignLayoutPrefix.substr(foreignPrefix.size())))
    return ForeignLayoutAttr::get(getContext(), spelling);
  if (!type || isa<NoneType>(type))
    return ForeignAttr::get(getContext(), spelling);
  // Only MLIR's opaque attribute carries a type.
  size_t end = spelling.find_first_of(".<");
  StringRef data = spelling.substr(end).drop_front(end != StringRef::npos);
  if (spelling.substr(end).starts_with("<"))
    data.consume_back(">");
  return OpaqueAttr::getChecked(
      [&] { return parser.emitError(parser.getNameLoc()); },
      StringAttr::get(getContext(), spelling.take_front(end)), data, type);
}

void StandInDialect::printAttribute(Attribute attribute,
                                    DialectAsmPrinter &printer) const {
  auto layout = dyn_cast<ForeignLayoutAttr>(attribute);
  printer << (layout ? layout.getSpelling()
                     : cast<ForeignAttr>(attribute).getSpelling());
}

Type StandInDialect::parseType(DialectAsmParser &parser) const {
  StringRef spelling = parser.getFullSymbolSpec();
  if (Type direct = findDirect(directTypes, spelling))
    return direct;
  return ForeignType::get(getContext(), spelling);
}

void StandInDialect::printType(Type type, DialectAsmPrinter &printer) const {
  printer << cast<ForeignType>(type).getSpelling();
}

bool tlsp::isForeign(Type type) { return isa<ForeignType>(type); }
bool tlsp::isForeign(Attribute attribute) {
  return isa_and_nonnull<ForeignAttr, ForeignLayoutAttr, OpaqueAttr>(attribute);
}

template <typename T>
static bool walkFindsForeign(T element) {
  auto stop = [](auto part) {
    return isForeign(part) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return element
      .walk([&](Attribute part) { return stop(part); },
            [&](Type part) { return stop(part); })
      .wasInterrupted();
}

bool tlsp::containsForeign(Type type) { return walkFindsForeign(type); }
bool tlsp::containsForeign(Attribute attribute) {
  return walkFindsForeign(attribute);
}

/// `getKind` gives the part of a spelling in which equal values cannot differ.
template <typename Foreign>
static void unify(AttrTypeReplacer &replacer, StringRef (*getKind)(StringRef)) {
  auto firsts = std::make_shared<llvm::StringMap<Foreign>>();
  replacer.addReplacement([=](Foreign value) {
    std::string kind = getKind(value.getSpelling()).str();
    llvm::replace(kind, '<', '.');
    return firsts->try_emplace(kind, value).first->second;
  });
}

void tlsp::unifyForeign(AttrTypeReplacer &replacer) {
  // Some attributes have two names.
  auto getDialect = [](StringRef spelling) {
    return spelling.substr(0, spelling.find_first_of(".<"));
  };
  auto getName = [](StringRef spelling) {
    return spelling.substr(
        0, spelling.find_first_of("<> ", spelling.find_first_of(".<") + 1));
  };
  unify<ForeignAttr>(replacer, getDialect);
  unify<ForeignLayoutAttr>(replacer, getDialect);
  unify<ForeignType>(replacer, getName);
}

bool tlsp::differOnlyInForeign(Type a, Type b) {
  AttrTypeReplacer replacer;
  unifyForeign(replacer);
  return replacer.replace(a) == replacer.replace(b);
}

static constexpr StringLiteral structPrefix = "tlsp._struct";

std::string tlsp::getStructPrefix(uint64_t body) {
  return (structPrefix + Twine(body) + ".").str();
}

std::string tlsp::spellDistinctHead(StringRef id) {
  return ("#tlsp<* " + id + " : ").str();
}

std::string tlsp::respellForeign(StringRef printed) {
  std::string text;
  for (size_t at; (at = printed.find(foreignPrefix)) != StringRef::npos;) {
    text += printed.take_front(at);
    printed = printed.drop_front(at);
    if (printed.consume_front(structPrefix)) {
      printed = printed.split('.').second;
      continue;
    }
    if (!text.ends_with('#') && !text.ends_with('!'))
      text += foreignPrefix;
    printed = printed.drop_front(foreignPrefix.size());
  }
  return text += printed;
}

template <typename T>
static std::string printAndRespell(T element) {
  if (!isSpellable(element))
    return tooLargeToSpell.str();
  std::string printed;
  llvm::raw_string_ostream(printed) << element;
  return respellForeign(printed);
}

std::string tlsp::spell(Type type) { return printAndRespell(type); }
std::string tlsp::spell(Attribute attribute) {
  return printAndRespell(attribute);
}

DirectSpelling::~DirectSpelling() {
  directAttributes.clear();
  directTypes.clear();
  directHexData.clear();
}

std::string DirectSpelling::of(Attribute attribute) {
  directAttributes.push_back(attribute);
  return "#tlsp<" + std::to_string(directAttributes.size() - 1) + ">";
}

std::string DirectSpelling::of(Type type) {
  directTypes.push_back(type);
  return "!tlsp<" + std::to_string(directTypes.size() - 1) + ">";
}

std::string DirectSpelling::ofHexData(StringRef digits) {
  directHexData.push_back(digits);
  return "#tlsp<+" + std::to_string(directHexData.size() - 1) + ">";
}
