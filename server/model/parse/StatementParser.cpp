#include "server/model/parse/StatementParser.h"
#include "dialect/ir/Foreign.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "server/model/Document.h"
#include "server/model/parse/ReadPrototype.h"
#include "server/model/parse/Respelling.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

/// How many prototypes are kept that no statement uses any more.
static constexpr size_t spareLimit = 4096;
/// Text from this size on is data, and not worth copying.
static constexpr size_t bulkSize = 4096;

/// Goes through the statement's own text in `range`: the text between the
/// names and bodies, each name but those inside a `loc(...)`, and each body.
template <typename OnText, typename OnName, typename OnBody>
static void forEachPiece(const Statement &statement, tlsp::Range range,
                         OnText onText, OnName onName, OnBody onBody) {
  Offset at = range.begin;
  unsigned nextBody = 0;
  auto advanceTo = [&](Offset offset) {
    for (; nextBody < statement.bodies.size(); ++nextBody) {
      tlsp::Range body = statement.bodies[nextBody]->range;
      if (body.begin > offset)
        break;
      if (body.begin < at)
        continue;
      onText(tlsp::Range{at, body.begin});
      onBody(nextBody);
      at = body.end;
    }
    onText(tlsp::Range{at, offset});
  };
  const Name *first = llvm::partition_point(
      statement.names, [&](const Name &name) { return name.range.begin < at; });
  for (const Name &name : llvm::make_range(first, statement.names.end())) {
    if (name.range.end > range.end)
      break;
    if (name.range.begin < at)
      continue;
    advanceTo(name.range.begin);
    onName(name);
    at = name.range.end;
  }
  advanceTo(range.end);
}

static uint64_t countResults(const Statement &statement) {
  uint64_t count = 0;
  for (const Name &name : statement.names)
    if (name.role == Name::Role::Result)
      count += name.number;
  return count;
}

/// The digits of a string such as "0x0A0B"; empty for any other token.
static StringRef getHexDigits(const Token &token) {
  StringRef digits = token.text;
  return digits.consume_front("\"0x") && digits.consume_back("\"") ? digits
                                                                   : "";
}

static Attribute getAliasValue(const Statement *alias) {
  return alias && alias->prototype ? alias->prototype->value : Attribute();
}

StatementParser::Key StatementParser::computeKey(const Input &input,
                                                 Range range, bool asValue,
                                                 Denumberer *denumberer) {
  auto addWord = [&](uint64_t word) {
    keyText += StringRef(reinterpret_cast<const char *>(&word), sizeof word);
  };
  auto addText = [&](Range piece) {
    if (denumberer)
      return denumberer->add(piece.in(input.text));
    if (piece.size() < bulkSize) {
      keyText += piece.in(input.text);
      return;
    }
    auto hash = llvm::xxh3_128bits(arrayRefFromStringRef(piece.in(input.text)));
    addWord(hash.low64);
    addWord(hash.high64);
  };

  const Statement &statement = input.statement;
  // A text that is taken as it is must not pass for a template's.
  keyText.assign(1, denumberer ? 'F' : 'T');
  if (!asValue) {
    keyText += statement.parent->defaultDialect;
    // Prototypes give names by their place, which the results shift.
    addWord(llvm::count_if(statement.names, [&](const Name &name) {
      return name.range.begin < range.begin;
    }));
    addWord(countResults(statement));
    if (denumberer) {
      keyText += statement.opName.in(input.text);
      range.begin = statement.opName.end;
    }
  }
  llvm::SmallDenseMap<uint64_t, uint32_t, 16> ordinals;
  auto addName = [&](const Name &name) {
    keyText.push_back(char(name.kind));
    if (name.kind == Name::Kind::Value || name.kind == Name::Kind::Block) {
      uint64_t ordinal =
          ordinals.try_emplace(name.id, ordinals.size()).first->second;
      // `%` and `%x#0` are wrong where `%x` is right.
      keyText.push_back(char((name.range.size() == 1) +
                             2 * name.range.in(input.text).contains('#')));
      return addWord(ordinal << 32 | name.number);
    }
    if (name.kind == Name::Kind::Location)
      return addWord(llvm::count_if(statement.names, [&](const Name &inner) {
        return name.range.contains(inner.range);
      }));
    addText(name.range);
    if (name.kind == Name::Kind::Alias && name.role == Name::Role::Use)
      addWord(reinterpret_cast<uintptr_t>(
          getAliasValue(input.findAlias(name)).getAsOpaquePointer()));
  };
  if (asValue && input.text.substr(range.begin).starts_with("loc")) {
    addText(range);
    for (const Name &name : statement.names)
      if (name.kind == Name::Kind::Alias && range.contains(name.range))
        addName(name);
  } else {
    forEachPiece(statement, range, addText, addName,
                 [&](unsigned) { keyText.push_back('\xFF'); });
  }
  auto hash = llvm::xxh3_128bits(arrayRefFromStringRef(keyText));
  return {hash.low64 >> 1, hash.high64};
}

/// One run of MLIR's parser.
class StatementParser::Job {
public:
  Job(StatementParser &parser, const Input &input, Range range,
      bool bypassWeights)
      : parser(parser), input(input), range(range),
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
      respelling.emplace(input, range, parser.opNames);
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
            parser.workspace.context,
            dialect == unknownDialect ? "builtin" : dialect,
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
                   (text.ends_with("struct") ||
                    parser.opNames.isForeignSymbol(text));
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
             lexer.nextCode().is('{') && !parser.opNames.isDialect(key.text) &&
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
    Job alone(parser, input, *wildcard, bypassWeights);
    alone.parse(/*asValue=*/true);
    Job head(parser, input, {range.begin, wildcard->begin}, bypassWeights);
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
    MLIRContext *context = &parser.workspace.context;
    ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
    prototype->value = parseAttribute(text, context, {}, nullptr,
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

  StatementParser &parser;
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

StatementParser::StatementParser(Workspace &workspace)
    : workspace(workspace), opNames(workspace.context), forgetAt(spareLimit) {
  Fragment::prepare(workspace.context);
}

StatementParser::~StatementParser() = default;

static tlsp::Range getParsedRange(const StatementParser::Input &input) {
  return {input.statement.opName.begin, Offset(input.text.size())};
}

StatementParser::Output StatementParser::parse(const Input &input) {
  Range range = getParsedRange(input);
  return findOrParse(computeKey(input, range, false), input, range, false);
}

StatementParser::Output StatementParser::parseValue(const Input &input,
                                                    Range range) {
  return findOrParse(computeKey(input, range, true), input, range, true);
}

StatementParser::Output StatementParser::parseOrDerive(const Input &input) {
  StringRef opName = input.statement.opName.in(input.text);
  if (!mayHaveTemplate(opName, input.statement.parent->defaultDialect))
    return parse(input);
  Range range = getParsedRange(input);
  Denumberer denumberer(keyText, opName);
  Key key = computeKey(input, range, false, &denumberer);
  Numbers *numbers = denumberer.getNumbers();
  if (!numbers)
    return parse(input);
  if (numbers->empty())
    return findOrParse(key, input, range, false);

  auto shared = templates.find(key);
  if (shared == templates.end()) {
    Output output = parse(input);
    if (!output.prototype || !canBeTemplate(*output.prototype, *numbers))
      return output;
    shared = templates.insert({key, {output.prototype, numbers->sizes}}).first;
  }
  Output output{shared->second.prototype};
  output.variation.emplace(shared->second.sizes, std::move(*numbers));
  return output;
}

Value StatementParser::getPlaceholder(Type type) {
  Value &placeholder = placeholders[type];
  if (!placeholder)
    placeholder =
        placeholderOwner.addArgument(type, UnknownLoc::get(&workspace.context));
  return placeholder;
}

StatementParser::Output StatementParser::findOrParse(Key key,
                                                     const Input &input,
                                                     Range range,
                                                     bool asValue) {
  if (auto known = prototypes.find(key); known != prototypes.end())
    return {known->second};

  // Addresses are part of the key, and differ in the next process.
  uint64_t watchKey =
      llvm::xxh3_64bits(range.in(input.text).take_front(bulkSize));
  for (const CrashRecord &crash :
       workspace.watch.findCrashes(Phase::Parse, watchKey))
    return {nullptr, "MLIR's parser " + crash.cause + " on this statement",
            range.begin};

  Watch::Task task(workspace.watch, Phase::Parse, watchKey,
                   workspace.statementMs + range.size() / 1000);
  Output output = runParser(input, range, asValue, watchKey);
  if (output.prototype) {
    forgetUnused();
    prototypes.try_emplace(key, output.prototype);
  }
  return output;
}

StatementParser::Output StatementParser::runParser(const Input &input,
                                                   Range range, bool asValue,
                                                   uint64_t watchKey) {
  // MLIR renames a resource that it has seen before, so each parse that names
  // one starts with none.
  bool namesResource = input.statement.kind == Kind::Resources;
  forEachPiece(
      input.statement, range,
      [&](Range piece) {
        namesResource |= piece.in(input.text)
                             .take_front(bulkSize)
                             .contains("dense_resource");
      },
      [](const Name &) {}, [](unsigned) {});
  if (namesResource) {
    auto manager = std::make_shared<DialectResourceBlobManager>();
    DenseResourceElementsHandle::getManagerInterface(&workspace.context)
        .setBlobManager(blobManagers.emplace_back(std::move(manager)));
  }

  bool mayHoldWeights = range.size() >= bulkSize;
  Output output =
      Job(*this, input, range, mayHoldWeights).run(asValue, watchKey);
  if (mayHoldWeights && !output.prototype)
    output = Job(*this, input, range, /*bypassWeights=*/false)
                 .run(asValue, watchKey);
  return output;
}

void StatementParser::forgetUnused() {
  if (prototypes.size() < forgetAt)
    return;
  templates.clear();
  for (auto entry = prototypes.begin(); entry != prototypes.end(); ++entry)
    if (entry->second.use_count() == 1)
      prototypes.erase(entry);
  forgetAt = prototypes.size() * 2 + spareLimit;
}
