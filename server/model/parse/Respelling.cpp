#include "server/model/parse/Respelling.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/BuiltinTypes.h"
#include "server/model/scan/OwnTokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace tlsp;

namespace {
class Survey {
public:
  Survey(const StatementParser::Input &input, tlsp::Range range,
         OpNames &opNames, Respelling &result)
      : input(input), tokens(getOwnTokens(input.statement, input.text, range)),
        opNames(opNames), result(result) {
    // An op's location is no part of its prototype.
    const Name *name = input.statement.names.begin();
    tlsp::Range location;
    llvm::erase_if(tokens, [&](const Token &token) {
      for (; name != input.statement.names.end() &&
             name->range.begin <= token.begin;
           ++name)
        if (name->kind == Name::Kind::Location && name->range != range)
          location = name->range;
      return location.contains(token.begin);
    });
  }

  void run() {
    int braces = 0;
    unsigned keyDepth = 0;
    for (size_t index = 0; index < tokens.size(); ++index) {
      const OwnToken &token = tokens[index];
      heads.resize(token.depth);
      if (token.is('<') && index > 0)
        heads.push_back(tokens[index - 1].text);
      braces += token.is('{') - token.is('}');
      if (token.depth <= keyDepth && (token.is(',') || token.is('}')))
        key = {};
      if (token.is('=') && key.empty() && braces && index > 1 &&
          (tokens[index - 2].is('{') || tokens[index - 2].is(','))) {
        key = tokens[index - 1].text;
        keyDepth = token.depth;
      }
      while (!structs.empty() && structs.back().end <= index)
        structs.pop_back();
      if (token.kind == TokenKind::Attribute || token.kind == TokenKind::Type)
        visitName(index);
      if (index < opaqueEnd)
        continue;
      if (token.text == "distinct")
        visitDistinct(index);
      else if (token.text == "struct" || token.text == "!llvm.struct" ||
               token.text == "!spirv.struct")
        visitStruct(index);
    }
  }

private:
  bool is(size_t index, char punctuation) const {
    return index < tokens.size() && tokens[index].is(punctuation);
  }

  /// The token behind the one at `index` and any `<...>` that follows it.
  size_t skipBody(size_t index) const {
    return is(index + 1, '<')
               ? std::min(findCloser(tokens, index + 1) + 1, tokens.size())
               : index + 1;
  }

  const Name *findName(const Token &token) const {
    const Name *name =
        llvm::partition_point(input.statement.names, [&](const Name &other) {
          return other.range.begin < token.begin;
        });
    return name != input.statement.names.end() && name->range == token.range()
               ? name
               : nullptr;
  }

  const Prototype *findAlias(const Token &token) const {
    const Name *name = findName(token);
    const Statement *alias =
        name && name->kind == Name::Kind::Alias && name->role == Name::Role::Use
            ? input.findAlias(*name)
            : nullptr;
    return alias ? alias->prototype.get() : nullptr;
  }

  /// Of the tokens `first..last`, however they are spaced or abbreviated.
  uint64_t hashContent(size_t first, size_t last) const {
    std::string text;
    for (const Token &token : ArrayRef(tokens).slice(first, last - first)) {
      const Prototype *alias = findAlias(token);
      text += alias ? spell(alias->value) : token.text.str();
    }
    llvm::erase(text, ' ');
    return llvm::xxh3_64bits(llvm::join(llvm::split(text, "!llvm."), ""));
  }

  /// No parser looks into a discardable attribute, and some pass types through.
  bool mayMatter(const Token &token) const {
    const Statement &statement = input.statement;
    if (statement.kind != Statement::Kind::Op)
      return true;
    auto op = opNames.find(statement.opName.in(input.text).trim('"'),
                           statement.parent->defaultDialect);
    if (!op)
      return false;
    if (!key.empty())
      return llvm::any_of(op->getAttributeNames(),
                          [&](StringAttr name) { return name == key; });
    return token.kind != TokenKind::Type ||
           !llvm::is_contained({"cf", "func"}, op->getDialectNamespace());
  }

  void visitName(size_t index) {
    const OwnToken &token = tokens[index];
    const Name *name = findName(token);
    const Prototype *alias = findAlias(token);
    bool isDirect = name && name->kind == Name::Kind::DialectSymbol &&
                    opNames.isForeignSymbol(token.text);
    if (!isDirect && !(alias && alias->mentionsForeign))
      return;
    result.mentionsForeign = true;
    size_t next = skipBody(index);
    bool isNested = index < opaqueEnd;
    StringRef head =
        heads.empty() || token.kind != TokenKind::Attribute ? "" : heads.back();
    bool isLayout = !isNested && head.ends_with("memref") && is(next, ',') &&
                    (isDirect || isForeign(alias->value));
    if (isDirect || isLayout) {
      std::string spelling = isDirect ? token.text.str() : spell(alias->value);
      spelling.insert(1, isLayout ? foreignLayoutPrefix : foreignPrefix);
      result.edits.push_back({token.range(), std::move(spelling)});
      opaqueEnd = std::max(opaqueEnd, next);
    }
    auto type = dyn_cast_if_present<TypeAttr>(alias ? alias->value : nullptr);
    auto shaped = type ? dyn_cast<ShapedType>(type.getValue()) : nullptr;
    if (!isNested && mayMatter(token) && !head.ends_with("memref") &&
        !head.ends_with("tensor") &&
        (!shaped || containsForeign(shaped.getElementType())))
      result.wildcards.push_back({token.begin, tokens[next - 1].end()});
  }

  void visitDistinct(size_t index) {
    if (!is(index + 1, '[') || !is(index + 3, ']') || !is(index + 4, '<') ||
        tokens[index + 2].kind != TokenKind::Number)
      return;
    StringRef id = tokens[index + 2].text;
    result.edits.push_back({{tokens[index].begin, tokens[index + 4].end()},
                            spellDistinctHead(id)});
    result.identities.push_back(
        {llvm::xxh3_64bits(id) >> 1,
         hashContent(index + 5, findCloser(tokens, index + 4)),
         "referenced attribute does not match previous definition"});
  }

  void visitStruct(size_t index) {
    if (!is(index + 1, '<') || !(is(index + 3, ',') || is(index + 3, '>')))
      return;
    const Token &name = tokens[index + 2];
    bool isQuoted = name.kind == TokenKind::String;
    if (isQuoted == (tokens[index].text == "!spirv.struct") ||
        (!isQuoted && name.kind != TokenKind::Word) || isUnclosedString(name))
      return;
    size_t end = findCloser(tokens, index + 1);
    uint64_t content = hashContent(index + 3, end);
    if (is(index + 3, '>')) {
      // It refers to a struct around it. Those in between are spelt otherwise
      // when they stand alone, so they cannot be compared.
      for (Struct &outer : llvm::reverse(structs)) {
        content = outer.content;
        if (outer.name == name.text)
          break;
        llvm::erase_if(result.identities, [&](const Identity &identity) {
          return identity.content == outer.content;
        });
      }
    } else {
      structs.push_back({name.text, content, end});
      result.identities.push_back(
          {llvm::xxh3_64bits(name.text) >> 1, content,
           "identified type already used with a different body"});
    }
    std::string spelling = name.text.str();
    spelling.insert(isQuoted, getStructPrefix(content));
    result.edits.push_back({name.range(), std::move(spelling)});
  }

  struct Struct {
    StringRef name;
    uint64_t content;
    size_t end;
  };

  const StatementParser::Input &input;
  SmallVector<OwnToken, 32> tokens;
  OpNames &opNames;
  Respelling &result;
  /// For each open bracket: the token before it if it is a `<`.
  SmallVector<StringRef> heads;
  SmallVector<Struct> structs;
  /// The name of the op's attribute that we are in.
  StringRef key;
  /// Up to this token we are inside an unknown attribute or type.
  size_t opaqueEnd = 0;
};
} // namespace

Respelling::Respelling(const StatementParser::Input &input, Range range,
                       OpNames &opNames) {
  Survey(input, range, opNames, *this).run();
}
