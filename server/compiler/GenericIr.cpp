#include "server/compiler/GenericIr.h"
#include "server/syntax/Brackets.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tlsp {
namespace {

class Tokens {
public:
  explicit Tokens(StringRef text)
      : text(text), lexer(text), token(lexer.nextCode()) {}

  /// The next token, or from an opening bracket to its match.
  StringRef take() {
    Offset begin = token.begin;
    end = (isOpener(token) ? skipBrackets(lexer, token) : token).end();
    token = lexer.nextCode();
    return text.slice(begin, end);
  }
  StringRef takeIf(char opener) { return token.is(opener) ? take() : ""; }
  /// Does not skip what a bracket holds.
  bool pass(char punctuation) {
    if (!token.is(punctuation))
      return false;
    token = lexer.nextCode();
    return true;
  }
  /// Up to a comma, a closing bracket or the end of the line.
  StringRef takeItem(bool stopsAtLocation = true) {
    Offset begin = end = token.begin;
    while (token.kind != TokenKind::End && !token.is(',') && !isCloser(token) &&
           (end == begin || !token.startsLine) &&
           !(stopsAtLocation && token.text == "loc"))
      take();
    return text.slice(begin, end);
  }

  StringRef text;
  Lexer lexer;
  Token token;
  Offset end = 0;
};

class Reader : Tokens {
public:
  Reader(StringRef text, GenericIr &ir) : Tokens(text), ir(ir) {}

  /// Up to the closing brace, or the end.
  bool readRegion(unsigned depth);

private:
  using Names = StringMap<SmallVector<GenericValue *, 1>>;
  struct Use {
    GenericOp *user;
    size_t index;
    StringRef spelling;
  };

  bool readOp(GenericOp &op, Names &names);
  bool readLabel(GenericOp &block, Names &names);
  GenericValue &define(GenericOp &owner, StringRef name, Names &names) {
    GenericValue &value = ir.values.emplace_back(
        GenericValue{"", &owner, unsigned(owner.results.size())});
    owner.results.push_back(&value);
    names[name].push_back(&value);
    return value;
  }
  SmallVector<Offset, 1> takePlaces() {
    if (token.text != "loc")
      return {};
    take();
    return findPlaces(take());
  }

  GenericIr &ir;
  /// A use may come before its definition, so each waits for its region's end.
  std::vector<Use> uses;
};

bool Reader::readLabel(GenericOp &block, Names &names) {
  block.successors = take();
  if (pass('(')) {
    do {
      GenericValue &argument = define(block, take(), names);
      pass(':');
      argument.type = takeItem();
      for (Offset place : takePlaces())
        argument.place = place;
    } while (pass(','));
    pass(')');
  }
  return pass(':');
}

bool Reader::readOp(GenericOp &op, Names &names) {
  while (token.kind == TokenKind::Value) {
    StringRef name = take();
    uint16_t count = 1;
    if (pass(':') && take().getAsInteger(10, count))
      return false;
    while (count--)
      define(op, name, names);
    std::ignore = pass(',') || pass('=');
  }
  if (token.kind != TokenKind::String)
    return false;
  op.name = take().trim('"');
  for (pass('('); token.kind == TokenKind::Value; pass(',')) {
    uses.push_back({&op, op.operands.size(), take()});
    op.operands.push_back(nullptr);
  }
  pass(')');
  op.successors = takeIf('[');
  op.properties = takeIf('<');
  if ((op.hasRegions = pass('('))) {
    do
      if (!pass('{') || !readRegion(op.depth + 1) || !pass('}'))
        return false;
    while (pass(','));
    pass(')');
  }
  op.attributes = takeIf('{');
  if (!pass(':') || takeIf('(').empty() || take() != "->")
    return false;
  bool isList = pass('(');
  for (GenericValue *result : op.results) {
    result->type = takeItem();
    pass(',');
  }
  if (isList && !pass(')'))
    return false;
  op.places = takePlaces();
  return true;
}

bool Reader::readRegion(unsigned depth) {
  Names names;
  size_t firstUse = uses.size();
  ir.ops.push_back({.depth = depth});
  while (token.kind != TokenKind::End && !token.is('}') &&
         token.text != "{-#") {
    GenericOp &op = ir.ops.emplace_back(GenericOp{.depth = depth});
    if (!(token.kind == TokenKind::Block ? readLabel(op, names)
                                         : readOp(op, names)))
      return false;
  }
  auto bind = [&](Use use) {
    auto [name, digits] = use.spelling.split('#');
    unsigned number = 0;
    digits.getAsInteger(10, number);
    auto found = names.find(name);
    if (found == names.end() || number >= found->second.size())
      return false;
    use.user->operands[use.index] = found->second[number];
    found->second[number]->users.push_back(use.user);
    return true;
  };
  uses.erase(std::remove_if(uses.begin() + firstUse, uses.end(), bind),
             uses.end());
  return true;
}

} // namespace

SmallVector<GenericOp::Entry> GenericOp::getEntries(StringRef dictionary) {
  SmallVector<Entry> entries;
  Tokens tokens(dictionary);
  tokens.pass('<');
  for (tokens.pass('{'); !tokens.token.is('}') && !tokens.token.text.empty();
       tokens.pass(',')) {
    StringRef key = tokens.take();
    entries.push_back({key, tokens.pass('=')
                                ? tokens.takeItem(/*stopsAtLocation=*/false)
                                : "unit"});
  }
  return entries;
}

StringRef GenericOp::find(StringRef key) const {
  for (StringRef dictionary : {properties, attributes})
    if (dictionary.contains(key))
      for (auto [name, value] : getEntries(dictionary))
        if (name == key)
          return value;
  return "";
}

bool GenericOp::isConstant() const {
  return operands.empty() && results.size() == 1 && !hasRegions &&
         (name.contains_insensitive("const") || name.ends_with("literal") ||
          name == "ub.poison");
}

GenericIr::GenericIr(StringRef output) {
  isWhole = Reader(output, *this).readRegion(0) && ops.size() > 1;
  for (const GenericOp &op : ops)
    for (Offset place : op.places)
      byPlace[place].push_back(&op);
}

const GenericOp *GenericIr::findSuccessor(const GenericOp &op) const {
  auto found = op.places.empty() ? byPlace.end() : byPlace.find(op.places[0]);
  if (found == byPlace.end())
    return nullptr;
  for (const GenericOp *candidate : reverse(found->second))
    if (candidate->name == op.name)
      return candidate;
  return found->second.back();
}

uint64_t GenericIr::getFingerprint(bool withConstantOrder) const {
  auto hashHead = [](const GenericOp &op) {
    SmallVector<uint64_t> parts;
    for (StringRef text :
         {op.name, op.successors, op.properties, op.attributes})
      parts.push_back(xxh3_64bits(text));
    for (const GenericValue *result : op.results)
      parts.push_back(xxh3_64bits(result->type));
    return stable_hash_combine(parts);
  };
  auto floats = [&](const GenericOp &op) {
    return !withConstantOrder && op.isConstant();
  };
  DenseMap<const GenericOp *, uint64_t> ids;
  uint64_t count = 0;
  for (const GenericOp &op : ops)
    ids[&op] = floats(op) ? hashHead(op) : ++count;
  std::vector<uint64_t> parts;
  for (const GenericOp &op : make_filter_range(ops, std::not_fn(floats))) {
    append_values(parts, hashHead(op), op.depth, op.operands.size());
    for (const GenericValue *operand : op.operands)
      if (operand)
        append_values(parts, ids[operand->owner], operand->number);
  }
  return stable_hash_combine(parts);
}

} // namespace tlsp
