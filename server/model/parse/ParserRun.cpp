#include "server/model/parse/ParserRun.h"
#include "dialect/ir/Foreign.h"
#include "mlir/AsmParser/AsmParser.h"
#include "server/model/parse/ReadPrototype.h"
#include "server/model/parse/Respelling.h"
#include "server/model/parse/StatementPieces.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp {

using Kind = Statement::Kind;
using Input = StatementParser::Input;
using Output = StatementParser::Output;

/// The digits of a string such as "0x0A0B"; empty for any other token.
static StringRef getHexDigits(const Token &token) {
  StringRef digits = token.text;
  return digits.consume_front("\"0x") && digits.consume_back("\"") ? digits
                                                                   : "";
}

namespace {
/// One run of MLIR's parser.
class Job {
public:
  Job(MLIRContext &context, OpNames &opNames, const Input &input, Range range,
      bool bypassWeights)
      : context(context), opNames(opNames), input(input), range(range),
        bypassWeights(bypassWeights), fragment(input.text) {}

  Output run(bool asValue, uint64_t key) {
    prototype->key = key;
    if (parseLocation(asValue))
      return {std::move(prototype)};
    parse(asValue);
    if (!output.error.empty() && mayBeDueToUnknown(asValue))
      return {.doubt = Doubt::UnknownValue};
    if (output.error.empty() && output.doubt == Doubt::None &&
        !output.secondOp && !output.needsBodies)
      output.prototype = std::move(prototype);
    return std::move(output);
  }

private:
  void parse(bool asValue) {
    if (!defineAliases())
      return;
    if (mayNeedRespelling()) {
      respelling.emplace(input, range, opNames);
      fragment.respellings = respelling->edits;
      prototype->identities = respelling->identities;
      prototype->mentionsForeign = respelling->mentionsForeign;
    }
    if (asValue)
      addValue();
    else
      addStatement();
    if (!output.error.empty())
      return;

    StringRef dialect = input.statement.parent->defaultDialect;
    if (auto error = fragment.parse(
            context, dialect == unknownDialect ? "builtin" : dialect,
            {[&](Region &region) { receive(region); },
             [&](Attribute value) { prototype->value = value; }})) {
      output.error = respellForeign(error->message);
      output.errorOffset = error->offset;
    }
  }

  bool mayNeedRespelling() const {
    bool found = prototype->mentionsForeign;
    forEachPiece(
        input.statement, range,
        [&](Range piece) {
          StringRef text = piece.in(input.text).take_front(bulkSize);
          found |= text.contains("distinct") || text.contains("struct");
        },
        [&](const Name &name) {
          StringRef text = name.range.in(input.text);
          found |= name.kind == Name::Kind::DialectSymbol &&
                   (text.ends_with("struct") || opNames.isForeignSymbol(text));
        },
        [](unsigned) {});
    return found;
  }

  /// A parser that objects to an attribute or type has read it, and then points
  /// at it or further back.
  bool mayBeDueToUnknown(bool asValue) {
    if (input.statement.kind == Kind::Resources) {
      Lexer lexer(input.text, {output.errorOffset, range.end});
      Token key = lexer.nextCode();
      return key.kind == TokenKind::Word && lexer.nextCode().is(':') &&
             lexer.nextCode().is('{') && !opNames.isDialect(key.text) &&
             !input.text.take_front(key.begin).rtrim().ends_with("{-#");
    }
    if (!respelling || input.text.substr(output.errorOffset).starts_with("%"))
      return false;
    const Range *wildcard = llvm::find_if(respelling->wildcards, [&](Range r) {
      return r.end > output.errorOffset;
    });
    if (wildcard == respelling->wildcards.end())
      return false;
    // Its brackets must match in any dialect.
    Job alone(context, opNames, input, *wildcard, bypassWeights);
    alone.parse(/*asValue=*/true);
    Job head(context, opNames, input, {range.begin, wildcard->begin},
             bypassWeights);
    head.ending = "*";
    head.parse(asValue);
    return alone.output.error.empty() &&
           (head.output.errorOffset != output.errorOffset ||
            head.output.error != output.error);
  }

  /// A file with debug information has about as many locations as ops, and they
  /// need no op around them. Any fault is left for the full parse to tell.
  bool parseLocation(bool asValue) {
    const Statement &statement = input.statement;
    bool isAlias =
        !asValue && statement.kind == Kind::Alias && input.text[0] == '#';
    StringRef rest = input.text.slice(
        isAlias ? statement.names[0].range.end : range.begin, range.end);
    if ((isAlias ? !rest.consume_front(" = ") : !asValue) ||
        !rest.starts_with("loc(") || rest.contains('<'))
      return false;
    Offset at = range.end - rest.size();
    std::string text;
    for (const Name &name : statement.names) {
      if (name.range.begin <= at || name.range.end > range.end)
        continue;
      const Statement *alias =
          name.kind == Name::Kind::Alias ? input.findAlias(name) : nullptr;
      if (!isa_and_present<LocationAttr>(getAliasValue(alias)) ||
          alias->prototype->mentionsForeign)
        return false;
      text += input.text.slice(at, name.range.begin);
      text += direct.of(getAliasValue(alias));
      at = name.range.end;
    }
    text += input.text.slice(at, range.end);
    ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
    prototype->value = parseAttribute(text, &context, {}, nullptr,
                                      /*isKnownNullTerminated=*/true);
    return bool(prototype->value);
  }

  /// Returns false if one of them is itself broken.
  bool defineAliases() {
    llvm::SmallDenseSet<uint64_t> defined;
    // An op's location is no part of its prototype.
    Range location;
    for (const Name &name : input.statement.names) {
      if (name.kind == Name::Kind::Location && name.range != range)
        location = name.range;
      if (name.kind != Name::Kind::Alias || name.role != Name::Role::Use ||
          location.contains(name.range) || !range.contains(name.range) ||
          !defined.insert(name.id).second)
        continue;
      const Statement *alias = input.findAlias(name);
      if (!alias)
        continue;
      Attribute value = getAliasValue(alias);
      if (!value) {
        output.doubt = alias->doubt == Doubt::UnknownValue ? Doubt::UnknownValue
                                                           : Doubt::Neighbour;
        return false;
      }
      prototype->mentionsForeign |= alias->prototype->mentionsForeign;
      StringRef spelling = name.range.in(input.text);
      fragment.add(spelling + " = " +
                   (spelling[0] == '!'
                        ? direct.of(cast<TypeAttr>(value).getValue())
                        : direct.of(value)) +
                   " ");
    }
    return true;
  }

  void addText(Range piece) {
    StringRef open = "dense<", close = ">";
    Lexer lexer(input.text, piece);
    for (Token token;
         bypassWeights && (token = lexer.next()).kind != TokenKind::End;) {
      StringRef digits = getHexDigits(token);
      if (digits.size() < bulkSize ||
          !input.text.slice(piece.begin, token.begin).ends_with(open) ||
          !input.text.slice(token.end(), piece.end).starts_with(close))
        continue;
      fragment.copy({piece.begin, Offset(token.begin - open.size())});
      fragment.add(direct.ofHexData(digits));
      piece.begin = token.end() + close.size();
    }
    fragment.copy(piece);
  }

  void addOwnText() {
    forEachPiece(
        input.statement, range, [&](Range piece) { addText(piece); },
        [&](const Name &name) {
          if (name.kind != Name::Kind::Location)
            fragment.copy(name.range);
        },
        [&](unsigned body) { fragment.addHole(body); });
    fragment.add(ending);
  }

  void addValue() {
    fragment.add("#tlsp_value = ");
    if (input.text.substr(range.begin).starts_with("loc"))
      fragment.copy(range);
    else
      addOwnText();
    fragment.addValue("#tlsp_value");
  }

  /// Nothing reads a blob's data, so the parser gets only its first bytes.
  void addResources() {
    Lexer lexer(input.text);
    Offset at = 0;
    for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
      StringRef digits = getHexDigits(token);
      // Whether MLIR dies of this depends on the allocator.
      if (digits.size() > 8 && digits.starts_with("00000000"))
        output = {
            nullptr,
            "a blob's first four bytes give its alignment, which must not be 0",
            token.begin};
      if (digits.size() < bulkSize || digits.size() % 2 ||
          !llvm::all_of(digits, llvm::isHexDigit))
        continue;
      fragment.copy({at, token.begin + 19});
      fragment.add("\"");
      at = token.end();
    }
    fragment.copy({at, range.end});
  }

  void addStatement() {
    const Statement &statement = input.statement;
    if (statement.kind == Kind::Resources)
      return addResources();
    if (statement.kind == Kind::Alias) {
      addOwnText();
      return fragment.addValue(statement.names[0].range.in(input.text));
    }
    fragment.openRegion();
    if (uint64_t results = countResults(statement))
      fragment.add("%tlsp_results:" + Twine(results) + " = ");
    addOwnText();
    if (statement.kind == Kind::Op)
      for (unsigned target : findTargets(statement))
        fragment.add(" " + statement.names[target].range.in(input.text) + ":");
    fragment.closeRegion();
  }

  void receive(Region &region) {
    const Statement &statement = input.statement;
    if (statement.kind == Kind::Label)
      return readLabel(region, fragment, statement, *prototype);
    if (region.empty() || region.front().empty()) {
      output.needsBodies = true;
    } else if (Operation *second = region.front().front().getNextNode()) {
      output.secondOp = fragment.locate(second->getLoc());
    } else {
      output.needsBodies = !readOp(region, fragment, statement, *prototype);
    }
  }

  MLIRContext &context;
  OpNames &opNames;
  const Input &input;
  Range range;
  bool bypassWeights;
  /// What stands in place of the text behind `range`.
  StringRef ending;
  DirectSpelling direct;
  std::optional<Respelling> respelling;
  Fragment fragment;
  std::shared_ptr<Prototype> prototype = std::make_shared<Prototype>();
  Output output;
};
} // namespace

Output parseWithMlir(MLIRContext &context, OpNames &opNames, const Input &input,
                     Range range, bool asValue, uint64_t key) {
  bool mayHoldWeights = range.size() >= bulkSize;
  Output output =
      Job(context, opNames, input, range, mayHoldWeights).run(asValue, key);
  if (mayHoldWeights && !output.prototype)
    output = Job(context, opNames, input, range, /*bypassWeights=*/false)
                 .run(asValue, key);
  return output;
}

} // namespace tlsp
