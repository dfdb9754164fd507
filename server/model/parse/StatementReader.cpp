#include "server/model/parse/StatementReader.h"
#include "server/model/parse/NewerStablehlo.h"
#include "server/model/scan/OwnTokens.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

static void advise(Problem &problem, StringRef suggestion) {
  if (!suggestion.empty())
    problem.message += problem.advice =
        "; did you mean '" + suggestion.str() + "'?";
}

StatementParser::Output StatementReader::parse(const Statement &what,
                                               StringRef source) {
  auto findAlias = [&](const Name &name) -> const Statement * {
    return &place == &statement ? state.findEarlierAlias(place, name.id)
                                : state.findAlias(place, name.id);
  };
  StatementParser &parser = *state.workspace.parser;
  // A statement that is only tried out is judged by its prototype.
  return &place == &statement && &what == &statement
             ? parser.parseOrDerive({what, source, findAlias})
             : parser.parse({what, source, findAlias});
}

/// Parses the statement as if it ended at `end`.
StatementParser::Output StatementReader::parseUpTo(Offset end) {
  if (statement.kind == Kind::Op &&
      (statement.opName.empty() || end < statement.opName.end))
    return {};
  Statement head;
  head.parent = statement.parent;
  head.kind = statement.kind;
  head.opName = statement.opName;
  llvm::copy_if(statement.names, std::back_inserter(head.names),
                [&](const Name &name) { return name.range.end <= end; });
  for (const auto &body : statement.bodies)
    if (body->range.end < end)
      head.bodies.emplace_back(new Body)->range = body->range;
  return parse(head, text.take_front(end));
}

tlsp::Range StatementReader::findTokenBefore(Offset end) const {
  Range range;
  for (const OwnToken &token : getOwnTokens(statement, text))
    if (token.begin < end || range.empty())
      range = token.range();
  return range;
}

bool StatementReader::isForeign() {
  return state.getOpNames().isForeign(statement.opName.in(text),
                                      statement.parent->defaultDialect);
}

std::optional<Problem> StatementReader::fail(Range range,
                                             const Twine &message) {
  statement.state = Statement::State::Broken;
  statement.prototype = nullptr;
  return Problem{Problem::Kind::Syntax, range, message.str()};
}

std::optional<Problem>
StatementReader::fail(const StatementParser::Output &output) {
  if (output.error.empty()) {
    statement.state = Statement::State::Broken;
    doubt = output.doubt == Doubt::None ? Doubt::Neighbour : output.doubt;
    return std::nullopt;
  }
  OpNames &opNames = state.getOpNames();
  StringRef name = statement.opName.in(text);
  bool isStablehlo = opNames.isBuiltInStablehlo(name.ltrim('"'));
  if (!cut && hasNewerSyntax(statement, text, opNames)) {
    statement.state =
        isStablehlo ? Statement::State::Foreign : Statement::State::Broken;
    doubt = isStablehlo ? Doubt::None : Doubt::UnknownValue;
    return std::nullopt;
  }
  // MLIR points at a token, or just behind the last one that it accepted.
  Offset at = std::min<Offset>(output.errorOffset, text.size());
  Token token = Lexer(text, {at, Offset(text.size())}).next();
  // The scanner takes `{ acme.op }` for an attribute, so no stand-in is in it.
  // Before a region it is one, and lacks its keyword.
  auto startsRegion = [&](StringRef rest) {
    return rest.consume_front("{") &&
           (rest.ltrim().starts_with("}") ||
            llvm::any_of(statement.bodies, [&](const auto &body) {
              return body->range.begin == text.size() - rest.size();
            }));
  };
  StringRef behind = text.substr(token.end()).ltrim();
  if (token.kind == TokenKind::Word &&
      text.take_front(at).rtrim().ends_with("{") && behind.consume_front("}") &&
      !startsRegion(behind.ltrim()) && opNames.isForeign(token.text, "")) {
    statement.state = Statement::State::Broken;
    doubt = Doubt::Neighbour;
    return std::nullopt;
  }
  Range range = token.range();
  if (token.kind == TokenKind::End || token.kind == TokenKind::Comment ||
      (token.begin > at && token.startsLine))
    range = findTokenBefore(at);

  StringRef dialect = statement.parent->defaultDialect;
  std::optional<Problem> problem = fail(range, output.error);
  problem->isOurWording = isStablehlo || text.contains("#stablehlo");
  if (range == statement.opName && !name.starts_with("\"") &&
      !opNames.isOp(name, dialect))
    advise(*problem, opNames.suggest(name, dialect));
  return problem;
}

std::optional<Problem> StatementReader::read() {
  Range first = Lexer(text).next().range();
  if (statement.tooDeep)
    return fail(first, "brackets nest deeper than the limit of " +
                           Twine(state.workspace.maxNesting));
  bool isTopLevel = statement.getParent()->kind == Kind::Section;
  switch (statement.kind) {
  case Kind::Op:
    return readOp();
  case Kind::Label:
    if (isTopLevel) {
      statement.kind = Kind::Junk;
      return fail(first, "a block must be inside a region");
    }
    break;
  case Kind::Alias:
  case Kind::Resources:
    if (!isTopLevel) {
      statement.kind = Kind::Junk;
      return fail(first,
                  "expected an operation; this belongs at the top level");
    }
    break;
  default:
    return fail(first, text[0] == '}' ? "unexpected '}': no region is open"
                                      : "expected an operation");
  }
  StatementParser::Output output = parse(statement, text);
  statement.prototype = output.prototype;
  if (output.prototype)
    return std::nullopt;
  cut = findCut();
  return fail(output);
}

std::optional<Problem> StatementReader::readOp() {
  for (const auto &body : statement.bodies) {
    Offset begin = body->range.begin;
    if (text[begin - 1] != '{') {
      StatementParser::Output header = parseUpTo(begin);
      return header.error.empty() || isForeign()
                 ? fail(findTokenBefore(begin),
                        "expected '{' to begin a region")
                 : fail(header);
    }
    if (!body->closed)
      return fail({begin - 1, begin}, "expected '}' to close this region");
  }
  if (statement.opName.empty()) {
    cut = findCut();
    return fail(findTokenBefore(text.size()),
                text.contains('=') ? "expected an operation name"
                                   : "expected '=' after SSA name");
  }
  if (std::optional<Problem> problem = checkResults())
    return problem;

  if (std::optional<Problem> problem = checkGenericName())
    return problem;
  if (isForeign() || hasNewerProperty(statement, text, state.getOpNames())) {
    statement.state = Statement::State::Foreign;
    std::optional<Problem> problem = checkBrackets();
    return problem ? problem : checkDialectName();
  }

  StatementParser::Output output = parse(statement, text);
  statement.prototype = std::move(output.prototype);
  variation = std::move(output.variation);
  statement.variant = variation ? variation->hash() : 0;
  if (statement.prototype || parseInOnePiece())
    return std::nullopt;
  // MLIR has read one op, and then a second or the name of an unknown one.
  cut = findSecondOp(output);
  if (!cut)
    cut = findCut(output.errorOffset <= statement.opName.begin);
  return fail(output);
}

Offset StatementReader::findSecondOp(const StatementParser::Output &output) {
  Offset offset = output.secondOp ? output.secondOp : output.errorOffset;
  SmallVector<OwnToken, 32> tokens = getOwnTokens(statement, text);
  for (auto [previous, token] : llvm::zip(tokens, llvm::drop_begin(tokens)))
    if (token.begin == offset && token.depth == 0 &&
        offset > statement.opName.begin &&
        (output.secondOp ||
         (token.kind == TokenKind::Word && token.text.contains('.') &&
          state.getOpNames().isForeign(token.text, "") &&
          parseUpTo(previous.end()).prototype)))
      return offset;
  return 0;
}

/// An op is misspelt, not unknown, if it parses with a slip in its name mended.
std::optional<Problem> StatementReader::checkDialectName() {
  StringRef name = statement.opName.in(text);
  StringRef meant = state.getOpNames().suggestDialect(name);
  if (meant.empty())
    return std::nullopt;
  std::string mended = text.str();
  mended.replace(statement.opName.begin, name.size(), meant);
  int64_t shift = int64_t(meant.size()) - name.size();
  Statement copy;
  copy.parent = statement.parent;
  copy.opName = statement.opName;
  copy.opName.end += shift;
  copy.names = statement.names;
  for (Name &each : copy.names)
    if (each.role != Name::Role::Result)
      each.range = each.range.shifted(shift);
  for (const auto &body : statement.bodies)
    copy.bodies.emplace_back(new Body)->range = body->range.shifted(shift);
  StatementParser::Output output = parse(copy, mended);
  if (!output.prototype && !output.needsBodies)
    return std::nullopt;
  std::optional<Problem> problem =
      fail(statement.opName, "Dialect `" + name.split('.').first +
                                 "' not found for custom op '" + name + "'");
  advise(*problem, meant);
  return problem;
}

/// Our StableHLO lets MLIR accept any op, which may be of a newer version.
std::optional<Problem> StatementReader::checkGenericName() {
  OpNames &opNames = state.getOpNames();
  StringRef name = statement.opName.in(text);
  if (!name.consume_front("\"") || !name.consume_back("\"") ||
      !opNames.isBuiltInStablehlo(name) || opNames.find(name, "") ||
      opNames.suggest(name, "").empty())
    return std::nullopt;
  std::optional<Problem> problem =
      fail(statement.opName, "op '" + name + "' is unknown");
  problem->isOurWording = true;
  advise(*problem, opNames.suggest(name, ""));
  return problem;
}

/// This much holds in any dialect.
std::optional<Problem> StatementReader::checkBrackets() {
  SmallVector<OwnToken, 32> tokens = getOwnTokens(statement, text);
  if (auto *string = llvm::find_if(tokens, isUnclosedString);
      string != tokens.end())
    return fail(string->range(), "expected '\"' in string literal");
  // An op may compare with these, and write an interval as `[0, 4)`.
  llvm::erase_if(tokens,
                 [](auto &each) { return each.is('<') || each.is('>'); });
  if (llvm::count_if(tokens, isOpener) <= llvm::count_if(tokens, isCloser))
    return std::nullopt;
  SmallVector<size_t> open = findOpenBrackets(tokens);
  const Token &last =
      open.empty() ? *llvm::find_if(tokens, isOpener) : tokens[open.back()];
  std::optional<Problem> problem =
      fail(last.range(), "this '" + last.text + "' is not closed");
  problem->isOurWording = true;
  return problem;
}

/// The parser is told only how many results there are.
std::optional<Problem> StatementReader::checkResults() {
  if (statement.opName.begin == 0)
    return std::nullopt;
  for (const Name &name : statement.names) {
    if (name.role != Name::Role::Result)
      break;
    if (name.number == 0)
      return fail(name.range,
                  "expected named operation to have at least 1 result");
    if (name.range.size() == 1 || name.range.in(text).contains('#'))
      return fail(name.range, "expected valid ssa identifier");
  }
  // Nearly every statement has this form, which needs no lexer.
  if (text.slice(statement.names[0].range.end, statement.opName.begin) == " = ")
    return std::nullopt;
  Lexer lexer(text, {0, statement.opName.begin});
  Token beforeLast, last;
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    beforeLast = std::exchange(last, token);
  if (!last.is('='))
    return fail(last.range(), "expected '=' after SSA name");
  if (beforeLast.kind == TokenKind::Punctuation)
    return fail(beforeLast.range(), "expected valid ssa identifier");
  return std::nullopt;
}

/// For braces that were no region after all, and for an op whose parser looks
/// into its regions.
bool StatementReader::parseInOnePiece() {
  if (statement.bodies.empty() || text.size() > onePieceLimit)
    return false;
  Statement whole;
  whole.parent = statement.parent;
  whole.opName = statement.opName;
  whole.names = statement.names;
  Offset begin = statement.getBegin();
  statement.walk([&](Statement &inner) {
    if (&inner == &statement)
      return;
    for (Name name : inner.names) {
      name.range = name.range.shifted(inner.getBegin() - begin);
      if (name.role != Name::Role::Use)
        name.role = Name::Role::None;
      whole.names.push_back(name);
    }
  });
  llvm::sort(whole.names, [](const Name &a, const Name &b) {
    return a.range.begin < b.range.begin;
  });
  statement.prototype = parse(whole, text).prototype;
  if (!statement.prototype)
    return false;
  statement.names = std::move(whole.names);
  statement.bodies.clear();
  return true;
}

/// A line that is not indented under the statement may be a half-typed one of
/// its own. It is, if the statement parses without it.
Offset StatementReader::findCut(bool mayBeResultsAlone) {
  if (&place != &statement)
    return 0;
  size_t indent = getIndent(state.text, statement.getBegin()).size();
  SmallVector<OwnToken, 32> tokens = getOwnTokens(statement, text);
  unsigned tries = 0;
  for (auto [previous, token] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    if (!token.startsLine || token.is('}') || token.is(')') ||
        getIndent(text, token.begin).size() > indent)
      continue;
    if (token.begin == statement.opName.begin && mayBeResultsAlone &&
        state.getOpNames().isOp(token.text, statement.parent->defaultDialect))
      return token.begin;
    if (token.depth == 0 && ++tries <= 8 && parseUpTo(previous.end()).prototype)
      return token.begin;
  }
  return 0;
}
