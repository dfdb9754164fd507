#include "server/ide/hover/DecodedConstant.h"
#include "dialect/evaluate/Literals.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/ElementSummary.h"
#include "server/model/parse/Prototype.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp {

static std::optional<Range> findLiteral(StringRef text,
                                        const Statement &statement,
                                        function_ref<bool(Range)> isWanted) {
  for (Range own : getOwnRanges(statement)) {
    Lexer lexer(text, own);
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
      Range range = token.range();
      if (token.kind == TokenKind::Word &&
          llvm::is_contained({"dense", "dense_resource", "sparse"},
                             token.text) &&
          Lexer(lexer).nextCode().is('<')) {
        // No element has an angle bracket, and there may be millions of them.
        range.end =
            std::min<size_t>(text.find('>', range.end), own.end - 1) + 1;
        lexer = Lexer(text, {range.end, own.end});
      } else if (token.kind != TokenKind::Number ||
                 !token.text.starts_with("0x")) {
        continue;
      }
      if (isWanted(range))
        return range;
    }
  }
  return std::nullopt;
}

std::optional<Range> findLiteralAt(const Document &document,
                                   const Statement &statement, Offset offset) {
  if (statement.kind != Statement::Kind::Op &&
      statement.kind != Statement::Kind::Alias)
    return std::nullopt;
  return findLiteral(document.getText(), statement, [&](Range range) {
    return range.touches({offset, offset});
  });
}

/// The bytes of a string such as "0x00FF", in its quotes.
static std::optional<std::string> decodeHex(StringRef digits) {
  std::string bytes;
  if (!digits.consume_front("\"0x") || !digits.consume_back("\"") ||
      digits.size() % 2 || !llvm::tryGetFromHex(digits, bytes))
    return std::nullopt;
  return bytes;
}

namespace {
struct Decoder {
  /// The string that the section's `dialect_resources` have under this name.
  StringRef findBlob(StringRef name) const {
    for (const auto &other :
         statement.getSection().bodies.front()->statements) {
      if (other->kind != Statement::Kind::Resources)
        continue;
      Lexer lexer(document.getText(), other->getRange());
      Token key, colon;
      StringRef group;
      for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;
           key = std::exchange(colon, token))
        if (colon.is(':') && token.is('{'))
          group = key.text;
        else if (colon.is(':') && group == "builtin" &&
                 unquote(key.text) == name)
          return token.text;
    }
    return "";
  }

  std::string describeResource(StringRef name, ShapedType type) const {
    constexpr size_t alignmentBytes = 4;
    StringRef blob = findBlob(name);
    if (blob.empty())
      return "The data of " + markup.code(name) + " is not in this file.";
    std::optional<std::string> bytes = decodeHex(blob);
    if (!bytes || bytes->size() < alignmentBytes)
      return "The data of " + markup.code(name) + " is not a blob in hex.";
    return summarizeElements(type, StringRef(*bytes).drop_front(alignmentBytes),
                             markup, /*mayBeSplat=*/false);
  }

  std::string describe(Attribute constant) const {
    if (auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(constant))
      return summarizeElements(
          dense.getType(),
          {dense.getRawData().data(), dense.getRawData().size()}, markup);
    if (auto resource =
            dyn_cast_if_present<DenseResourceElementsAttr>(constant))
      return describeResource(resource.getRawHandle().getKey(),
                              resource.getType());
    if (auto sparse = dyn_cast_if_present<SparseElementsAttr>(constant)) {
      std::string stored = describe(sparse.getValues());
      return stored.empty() ? "" : "Zero, but for those listed. " + stored;
    }
    return "";
  }

  /// The builtin type that follows a literal and its colon.
  Type readType(Range literal) const {
    StringRef text = document.getText();
    Lexer lexer(text, {literal.end, statement.getRange().end});
    if (!lexer.nextCode().is(':'))
      return {};
    Token first = lexer.nextCode(), last = first;
    if (NameRef alias = first.kind == TokenKind::Type
                            ? document.lookup(statement, first.text)
                            : NameRef()) {
      const auto &prototype = alias.statement->prototype;
      auto type =
          dyn_cast_if_present<TypeAttr>(prototype ? prototype->value : nullptr);
      return type ? type.getValue() : Type();
    }
    for (int depth = 0; depth || Lexer(lexer).nextCode().is('<');) {
      if ((last = lexer.nextCode()).kind == TokenKind::End)
        return {};
      // An encoding says nothing of the elements, and may not parse.
      if (depth == 1 && last.is(','))
        return parseType(text.slice(first.begin, last.begin).str() + ">",
                         context);
      depth += last.is('<') - last.is('>');
    }
    return parseType(text.slice(first.begin, last.end()), context);
  }

  /// An op of an unknown dialect has no attributes, so this reads the text.
  std::string describe(Range literal) const {
    constexpr size_t maxParsedSize = 1 << 20;
    ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
    StringRef text = literal.in(document.getText());
    Type type = readType(literal);
    if (APInt bits; text.consume_front("0x")) {
      auto real = dyn_cast_if_present<FloatType>(type);
      if (!type || !type.isIntOrIndexOrFloat() || type.isInteger(0) ||
          text.getAsInteger(16, bits))
        return "";
      unsigned width = real ? APFloat::getSizeInBits(real.getFloatSemantics())
                       : type.isIndex() ? 64
                                        : type.getIntOrFloatBitWidth();
      bool isNegated =
          document.getText().take_front(literal.begin).ends_with("-");
      if (bits.getActiveBits() > width || isNegated)
        return "";
      return markup.code("0x" + text.str()) + " is " +
             markup.code(eval::describeElement(bits.zextOrTrunc(width), type)) +
             ".";
    }
    auto shaped = dyn_cast_if_present<ShapedType>(type);
    if (!shaped || !shaped.hasStaticShape())
      return "";
    StringRef inside = text.split('<').second.drop_back().trim();
    if (text.starts_with("dense_resource"))
      return describeResource(unquote(inside), shaped);
    if (std::optional<std::string> bytes = decodeHex(inside))
      return summarizeElements(shaped, *bytes, markup);
    if (text.size() > maxParsedSize)
      return "Its list of elements is too long to decode.";
    return describe(parseAttribute(text, context, type));
  }

  /// The value of the statement's constant, global or alias.
  Attribute findParsed() const {
    if (statement.kind == Statement::Kind::Alias)
      return statement.prototype ? statement.prototype->value : nullptr;
    if (!statement.op || statement.state != Statement::State::Parsed)
      return {};
    for (StringRef name : {"value", "values", "initial_value"})
      if (auto elements = statement.op->getAttrOfType<ElementsAttr>(name))
        return elements;
    return {};
  }

  const Document &document;
  Statement &statement;
  Markup markup;
  MLIRContext *context = &document.getWorkspace().context;
};
} // namespace

std::string decodeConstant(const Document &document, Statement &statement,
                           Markup markup, std::optional<Range> literal) {
  Decoder decoder{document, statement, markup};
  std::optional<Range> first;
  bool hasSeveral =
      findLiteral(document.getText(), statement, [&](Range range) {
        return first ? true : (first = range, false);
      }).has_value();
  if (Attribute parsed = decoder.findParsed();
      isa_and_present<ElementsAttr>(parsed) && !(literal && hasSeveral))
    return decoder.describe(parsed);
  // In another op, it may be anything but the value: strides, for one.
  bool isValue = statement.op && statement.state == Statement::State::Parsed
                     ? statement.op->hasTrait<OpTrait::ConstantLike>()
                     : statement.bodies.empty() &&
                           (!statement.op || !statement.op->getNumOperands());
  if (!literal && isValue && !hasSeveral)
    literal = first;
  return literal ? decoder.describe(*literal) : "";
}

} // namespace tlsp
