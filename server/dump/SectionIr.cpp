#include "server/dump/SectionIr.h"
#include <numeric>

using namespace tlsp;
using llvm::StringRef;

namespace {
class Reader {
public:
  Reader(StringRef text, SectionIr &whole) : text(text), ir(whole) {
    unknownLocation.add("unknown");
  }

  void readLine(Range line, const Piece &piece, const SectionAliases &aliases);
  void closeFrom(int indent);

private:
  /// An op whose lines may go on.
  struct Open {
    unsigned op;
    int indent;
    /// How many names were in scope, and waiting for a definition, before it.
    size_t names, waiting;
    unsigned lines = 0, arguments = 0;
    bool isInBody = false, hasEmptyBody = false;
  };
  /// Blocks are local to their op, and values are not.
  using Name = std::pair<StringRef, unsigned>;

  unsigned addOp(OpHead head, Offset begin, unsigned section);
  void readTokens(Range line, Offset resultsEnd, unsigned index,
                  const SectionAliases &aliases);
  void define(Name name, unsigned owner, unsigned slot);
  void use(Name name, unsigned user);
  void openBody();

  StringRef text;
  SectionIr &ir;
  TextHash unknownLocation;
  std::vector<Open> open;
  /// The mention that defines each name in scope, and those names in order.
  llvm::DenseMap<Name, unsigned> scope;
  std::vector<Name> names;
  /// Names in the open ops that are either arguments or defined further down.
  std::vector<std::pair<Name, unsigned>> waiting;
  llvm::DenseMap<Name, llvm::SmallVector<unsigned, 2>> early;
};
} // namespace

void Reader::closeFrom(int indent) {
  for (; !open.empty() && open.back().indent >= indent; open.pop_back()) {
    Open &last = open.back();
    ir.ops[last.op].end = ir.ops.size();
    for (; names.size() > last.names; names.pop_back())
      scope.erase(names.back());
    for (; waiting.size() > last.waiting; waiting.pop_back())
      early[waiting.back().first].push_back(waiting.back().second);
  }
}

void Reader::define(Name name, unsigned owner, unsigned slot) {
  scope[name] = ir.mentions.size();
  names.push_back(name);
  ir.mentions.push_back({owner, owner, slot});
  if (auto found = early.find(name); found != early.end()) {
    for (unsigned mention : found->second) {
      ir.mentions[mention].owner = owner;
      ir.mentions[mention].slot = slot;
    }
    early.erase(found);
  }
}

void Reader::use(Name name, unsigned user) {
  SectionIr::Mention mention{.user = user, .position = 0};
  if (auto found = scope.find(name); found != scope.end()) {
    mention.owner = ir.mentions[found->second].owner;
    mention.slot = ir.mentions[found->second].slot;
  } else {
    waiting.emplace_back(name, ir.mentions.size());
  }
  ir.mentions.push_back(mention);
}

/// The unknown values before a body are its arguments.
void Reader::openBody() {
  Open &last = open.back();
  last.isInBody = last.hasEmptyBody = true;
  for (auto [name, mention] : llvm::drop_begin(waiting, last.waiting)) {
    scope[name] = mention;
    names.push_back(name);
    ir.mentions[mention] = {last.op, last.op,
                            SectionIr::firstArgumentSlot + last.arguments++};
  }
  waiting.resize(last.waiting);
}

unsigned Reader::addOp(OpHead head, Offset begin, unsigned section) {
  unsigned index = ir.ops.size(), parent = noOp;
  if (!open.empty()) {
    parent = open.back().op;
    open.back().hasEmptyBody = false;
    ir.hash = mixHashes(ir.hash, parent, open.back().lines);
  }
  ir.ops.push_back({head, begin, section, parent, index + 1});
  return index;
}

void Reader::readLine(Range line, const Piece &piece,
                      const SectionAliases &aliases) {
  int indent = countIndent(line.in(text));
  line.begin += indent;
  indent += piece.shift;
  StringRef code = line.in(text).rtrim();
  if (code.empty() || code.starts_with("//"))
    return;
  closeFrom(indent + 1);
  OpHead head = readOpHead(code);
  bool isBeside = !open.empty() && open.back().indent == indent;
  // Such as the `case 1 {` of a switch.
  bool isKeyword = head.nameOffset == 0 && head.symbol.empty() &&
                   code.ends_with("{") && head.name != "module" &&
                   !head.name.contains('.') && !code.starts_with("\"");
  if (open.empty() ||
      (!head.name.empty() && (isBeside ? !isKeyword : open.back().isInBody))) {
    closeFrom(indent);
    unsigned index = addOp(head, line.begin, piece.section);
    open.push_back({index, indent, names.size(), waiting.size()});
    readTokens(line, line.begin + head.nameOffset, index, aliases);
  } else if (code.starts_with("^") && !open.back().hasEmptyBody) {
    readTokens(line, line.end, addOp({"^"}, line.begin, piece.section),
               aliases);
  } else {
    open.back().isInBody &= !code.starts_with("}");
    readTokens(line, code.starts_with("^") ? line.end : 0, open.back().op,
               aliases);
  }
}

/// The names before `resultsEnd` are defined by the line.
void Reader::readTokens(Range line, Offset resultsEnd, unsigned index,
                        const SectionAliases &aliases) {
  SectionIr::Op &op = ir.ops[index];
  Open &last = open.back();
  bool isLabel = resultsEnd == line.end, isInType = false, sawColon = false;
  bool isSignature = !op.head.symbol.empty() && line.begin == op.begin;
  int brackets = 0, angles = 0;
  unsigned results = 0;
  TextHash hash;
  Lexer lexer(text, line);
  Token previous;
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;
       previous = token) {
    bool isOutermost = brackets == 0 && angles == 0, startsType = false;
    if (startsLocation(text, token)) {
      uint64_t location = aliases.readLocation(lexer, token).value;
      ir.locationHash = mixHashes(ir.locationHash, location);
      if (isOutermost && location != unknownLocation.value)
        op.location = location;
      continue;
    }
    aliases.addTo(hash, token);
    if (token.kind == TokenKind::Value || token.kind == TokenKind::Block) {
      unsigned owner = isLabel ? last.op : op.parent;
      Name name{token.text.split('#').first,
                token.kind == TokenKind::Block ? owner + 1 : 0};
      if (token.begin >= resultsEnd)
        use(name, index);
      else if (isLabel && index == last.op)
        define(name, index, SectionIr::firstArgumentSlot + last.arguments++);
      else
        define(name, index, results++);
      // Its results outlive the op, and its arguments do not.
      last.names += token.begin < resultsEnd && !isLabel;
    } else if (token.kind == TokenKind::Word) {
      startsType = sawColon && (token.text == "to" || token.text == "into");
      isInType &= token.text != "attributes";
      if (std::optional<Token> shape = lexer.skipShape()) {
        hash.add(text.slice(token.end(), shape->end()));
        token = *shape;
      }
    } else if (token.kind == TokenKind::Punctuation) {
      char mark = token.text.size() == 1 ? token.text[0] : 0;
      brackets += mark == '(' || mark == '[' || mark == '{';
      brackets -= brackets && (mark == ')' || mark == ']' || mark == '}');
      angles += brackets ? 0 : (mark == '<') - (angles && mark == '>');
      isInType &= !(isOutermost && mark == '{');
      bool isColon = mark == ':' && token.begin >= resultsEnd;
      if (isColon && !op.gist)
        op.gist = hash.value;
      sawColon |= isColon && isOutermost;
      startsType = isColon || token.text == "->";
    }
    if (isSignature ? token.kind == TokenKind::Symbol && !op.type.end
                    : startsType && isOutermost && !isLabel) {
      op.type = {token.end(), token.end()};
      isInType = true;
    } else if (isInType) {
      op.type.end = token.end();
    }
  }
  op.text = mixHashes(op.text, hash.value);
  if (!op.gist)
    op.gist = hash.value;
  ir.hasLocations |= op.location != 0;
  ir.hash = mixHashes(ir.hash, hash.value);
  last.lines += index == last.op;
  if (previous.is('{'))
    openBody();
  else if (isLabel)
    last.hasEmptyBody = false;
}

void SectionIr::Lists::fill(const SectionIr &whole, unsigned Mention::*key) {
  auto listed =
      llvm::make_filter_range(whole.mentions, [&](const Mention &mention) {
        return mention.position != noOp && mention.*key != noOp;
      });
  starts.assign(whole.ops.size() + 2, 0);
  for (const Mention &mention : listed)
    ++starts[mention.*key + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  items.resize(starts.back());
  for (const Mention &mention : listed)
    items[starts[mention.*key + 1]++] = mention;
}

SectionIr::SectionIr(StringRef text, llvm::ArrayRef<Piece> pieces,
                     GetAliases getAliases)
    : pieces(pieces) {
  Reader reader(text, *this);
  for (const Piece &piece : pieces) {
    const SectionAliases &aliases = getAliases(piece.section);
    for (Offset at = piece.range.begin; at < piece.range.end;)
      reader.readLine(takeLine(text, at), piece, aliases);
  }
  reader.closeFrom(INT_MIN);
  std::vector<unsigned> counts(ops.size());
  for (Mention &mention : mentions) {
    if (mention.position != noOp)
      mention.position = counts[mention.user]++;
    hash = mixHashes(hash, mention.owner, mention.slot);
  }
  operands.fill(*this, &Mention::user);
  uses.fill(*this, &Mention::owner);
}
