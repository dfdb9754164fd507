#include "server/model/scan/Scanner.h"
#include "server/syntax/Brackets.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace tlsp;
using llvm::StringRef;
using Kind = Statement::Kind;

void Scanner::seek(Range range) {
  lexer = Lexer(text, range);
  token = {};
  advance();
}

void Scanner::advance() {
  previous = token;
  token = lexer.nextCode();
}

static unsigned getDepth(const Body &body) {
  unsigned depth = 0;
  for (Body *outer = body.owner->parent; outer; outer = outer->owner->parent)
    ++depth;
  return depth;
}

bool tlsp::isModule(StringRef text, Offset begin) {
  return Lexer(text.substr(begin)).next().text.ends_with("module");
}

bool tlsp::isInFunction(StringRef text, const Body &body) {
  for (Statement *at = body.owner; at->parent; at = at->getParent())
    if (!isModule(text, at->getBegin()))
      return true;
  return false;
}

Scanner::Result Scanner::scan(Body &body, Offset origin, Range range,
                              llvm::function_ref<bool(Offset)> stop) {
  found = {};
  isUntidy = false;
  untidy = 0;
  seek(range);
  Result result;
  Place place{body, origin, topDepth = getDepth(body)};
  // A detached statement's text does not hold its owner.
  if (body.owner->parent && body.owner->getBegin() < range.begin)
    place.ownerIndent = getIndentOf(body.owner->getBegin());
  if (trustsIndentation && isInFunction(text, body))
    place.indentedUnder = body.owner->getBegin();
  if (inDump)
    scanDump(place, result.statements);
  else
    result.closed = scanStatements(place, result.statements, stop);
  result.end = token.begin;
  result.balanced = !found.unclosed && !found.stray;
  result.untidy = untidy + isUntidy;
  result.hasStrayBrace = found.stray;
  return result;
}

Scanner::Result
Scanner::scanByIndentation(Body &body, Offset origin, Range range,
                           llvm::function_ref<bool(Offset)> stop) {
  llvm::SaveAndRestore trusts(trustsIndentation, true);
  llvm::SaveAndRestore expects(expected, {.unclosed = true});
  return scan(body, origin, range, stop);
}

Scanner::Result Scanner::scanSection(Body &body, Range range, bool isDump) {
  inDump = isDump;
  Result result = scan(body, range.begin, range);
  if (!result.balanced) {
    expected = found;
    result.statements.clear();
    result.statements = scan(body, range.begin, range).statements;
  }
  expected = {};
  inDump = false;
  return result;
}

bool Scanner::stillOpens(const Body &body, Offset origin) {
  seek({origin - 1, Offset(text.size())});
  return token.is('{') && look(body.defaultDialect).opensBody();
}

void Scanner::noteIndentation(const Place &place) {
  if (!place.ownerIndent || token.kind == TokenKind::Block)
    return;
  if (token.is('}'))
    isUntidy |= getIndentOf(token.begin) != place.ownerIndent;
  else if (token.startsLine)
    isUntidy |= getIndentOf(token.begin) <= place.ownerIndent;
}

bool Scanner::endsByIndentation(const Place &place,
                                const Statements &statements) {
  if (!expected.unclosed || !token.startsLine)
    return false;
  if (place.depth > 0 && (look({}).startsAlias() || token.text == "{-#") &&
      getIndentOf(token.begin) == 0)
    return true;
  if (!place.indentedUnder || token.kind == TokenKind::Block)
    return false;
  size_t indent = getIndentOf(token.begin);
  size_t ownerIndent = getIndentOf(*place.indentedUnder);
  if (token.is('}'))
    return indent < ownerIndent;
  if (indent > ownerIndent)
    return false;
  // Some people do not indent a function's body.
  bool isFlush =
      statements.empty()
          ? place.body.defaultDialect == "func"
          : getIndentOf(place.origin + statements.back()->range.begin) <=
                ownerIndent;
  return !isFlush || token.text.ends_with(".func");
}

bool Scanner::isStrayBrace(const Place &place, const Statements &statements) {
  if (place.depth == 0)
    return true;
  if (!place.indentedUnder || !expected.stray || !token.startsLine ||
      statements.empty())
    return false;
  // It is indented like a statement of the body.
  Statement &last = *statements.back();
  size_t indent = getIndentOf(token.begin);
  return indent > getIndentOf(*place.indentedUnder) &&
         indent >= getIndentOf(place.origin + last.range.begin);
}

/// Returns whether it stopped at the body's closing brace.
bool Scanner::scanStatements(const Place &place, Statements &statements,
                             llvm::function_ref<bool(Offset)> stop) {
  while (token.kind != TokenKind::End) {
    noteIndentation(place);
    if (endsByIndentation(place, statements) || (stop && stop(token.begin)))
      return false;
    if (token.is('}')) {
      if (!isStrayBrace(place, statements))
        return true;
      found.stray = true;
    }
    statements.push_back(scanWithRecovery(place));
    if (place.depth == topDepth)
      untidy += std::exchange(isUntidy, false);
  }
  return false;
}

void Scanner::scanDump(const Place &place, Statements &statements) {
  bool sawOp = false;
  while (token.kind != TokenKind::End) {
    if (token.startsLine && getIndentOf(token.begin) == 0 &&
        look(place.body.defaultDialect).startsDumpedStatement()) {
      statements.push_back(scanWithRecovery(place));
      sawOp |= statements.back()->kind == Kind::Op;
    } else if (sawOp) {
      // What follows may quote IR, as diagnostics do.
      return;
    } else {
      do
        advance();
      while (token.kind != TokenKind::End && !token.startsLine);
    }
  }
}

/// Whether the lines from here on are indented like a body of the statement
/// that starts at `begin`, down to the closing brace.
bool Scanner::lacksOpeningBrace(Offset begin) const {
  if (!expected.stray || !token.startsLine || token.is('}'))
    return false;
  size_t indent = getIndentOf(begin);
  Lexer ahead = lexer;
  int depth = 0;
  for (Token next = token; next.kind != TokenKind::End;
       next = ahead.nextCode()) {
    depth += next.is('{') - next.is('}');
    if (depth < 0)
      return next.startsLine && getIndentOf(next.begin) >= indent;
    if (next.startsLine && next.kind != TokenKind::Block &&
        getIndentOf(next.begin) <= indent)
      break;
  }
  return false;
}

/// Trusts the indentation of a function only if its braces look wrong.
std::unique_ptr<Statement> Scanner::scanWithRecovery(const Place &place) {
  if ((!expected.unclosed && !expected.stray) || place.indentedUnder ||
      isModule(text, token.begin))
    return scanStatement(place);
  if (trustsIndentation)
    return scanStatement({place.body, place.origin, place.depth, token.begin,
                          place.ownerIndent});

  auto start = std::tuple(lexer, previous, token);
  Offset begin = token.begin;
  Imbalance wanted = std::exchange(expected, {});
  std::unique_ptr<Statement> statement = scanStatement(place);
  expected = wanted;
  const Body *last =
      statement->bodies.empty() ? nullptr : statement->bodies.back().get();
  if (!lacksOpeningBrace(begin) &&
      (!last || (last->closed &&
                 getIndentOf(begin + last->range.end) == getIndentOf(begin))))
    return statement;

  std::tie(lexer, previous, token) = start;
  return scanStatement({place.body, place.origin, place.depth, begin});
}

std::unique_ptr<Statement> Scanner::scanStatement(const Place &place) {
  auto statement = std::make_unique<Statement>();
  statement->parent = &place.body;
  Offset begin = token.begin;
  size_t firstName = names.size();
  scanHead(*statement, begin, place);
  if (statement->kind != Kind::Resources)
    scanTail(*statement, begin, place);
  while (place.indentedUnder && canHaveBodies(*statement, place) &&
         lacksOpeningBrace(begin)) {
    scanBody(*statement, begin, place);
    if (statement->bodies.back()->closed)
      scanTail(*statement, begin, place);
  }
  statement->range =
      Range{begin, previous.end()}.shifted(-int64_t(place.origin));
  statement->names.assign(names.begin() + firstName, names.end());
  names.truncate(firstName);
  return statement;
}

void Scanner::addName(Offset begin, Name::Role role) {
  Name name{token.range().shifted(-int64_t(begin)), getNameId(token.text)};
  name.role = role;
  switch (token.kind) {
  case TokenKind::Value:
    if (role == Name::Role::Result)
      name.number = 1;
    else if (size_t hash = token.text.find('#'); hash != StringRef::npos)
      if (token.text.substr(hash + 1).getAsInteger(10, name.number))
        name.number = UINT32_MAX;
    break;
  case TokenKind::Block:
    name.kind = Name::Kind::Block;
    break;
  case TokenKind::Symbol:
    name.kind = Name::Kind::Symbol;
    break;
  default:
    bool isDialects =
        role == Name::Role::Use &&
        (token.text.contains('.') || text.substr(token.end()).starts_with("<"));
    name.kind = isDialects ? Name::Kind::DialectSymbol : Name::Kind::Alias;
  }
  names.push_back(name);
}

/// Takes at least one token, and all up to the op's name.
void Scanner::scanHead(Statement &statement, Offset begin, const Place &place) {
  if (token.text == "{-#") {
    statement.kind = Kind::Resources;
    do
      advance();
    while (token.kind != TokenKind::End && previous.text != "#-}");
    return;
  }
  bool isAlias =
      token.kind == TokenKind::Attribute || token.kind == TokenKind::Type;
  if (isAlias || token.kind == TokenKind::Block) {
    statement.kind = isAlias ? Kind::Alias : Kind::Label;
    addName(begin, Name::Role::Definition);
    return advance();
  }

  while (token.kind == TokenKind::Value) {
    addName(begin, Name::Role::Result);
    advance();
    if (token.is(':')) {
      advance();
      if (token.kind == TokenKind::Number) {
        if (token.text.getAsInteger(token.text.starts_with("0x") ? 0 : 10,
                                    names.back().number))
          names.back().number = 0;
        advance();
      }
    }
    if (!token.is(','))
      break;
    advance();
  }
  bool hasResults = token.begin != begin;
  bool hasEquals = hasResults && token.is('=');
  if (hasEquals)
    advance();

  bool isName =
      token.kind == TokenKind::Word || token.kind == TokenKind::String;
  if (isName && (!hasResults || hasEquals || !token.startsLine)) {
    statement.opName = token.range().shifted(-int64_t(begin));
    advance();
  } else if (!hasResults) {
    statement.kind = Kind::Junk;
    if (!token.is('{'))
      advance();
  }
}

bool Scanner::endsStatement(const Statement &statement, Offset begin,
                            StringRef brackets, const Place &place) {
  if (token.kind == TokenKind::End)
    return true;
  if (token.begin == begin)
    return false;
  if (token.is('}')) {
    if (!brackets.contains('{'))
      return true;
    bool isOutdented =
        token.startsLine && getIndentOf(token.begin) < getIndentOf(begin);
    isUntidy |= isOutdented;
    return isOutdented && place.indentedUnder;
  }
  if (!brackets.empty() && (!token.startsLine || statement.tooDeep))
    return false;
  Surroundings at = look(place.body.defaultDialect);
  at.statementBegin = begin;
  at.opName = statement.opName.shifted(begin).in(text);
  if (!brackets.empty())
    return at.startsStatementInBrackets();
  if (statement.kind == Kind::Label && previous.is(':'))
    return true;
  if (token.startsLine &&
      (statement.kind == Kind::Junk ||
       (inDump && place.depth == 0 && getIndentOf(token.begin) == 0)))
    return true;
  return at.startsStatement();
}

void Scanner::scanTail(Statement &statement, Offset begin, const Place &place) {
  OpenBrackets brackets;
  // The `loc(...)` being read: its name, and the brackets open outside it.
  std::optional<std::pair<size_t, size_t>> location;

  while (!endsStatement(statement, begin, brackets.getKinds(), place)) {
    switch (token.kind) {
    case TokenKind::Punctuation:
      if (token.is('{') && !location &&
          opensBody(statement, begin, brackets.getKinds(), place)) {
        advance();
        scanBody(statement, begin, place);
        if (!statement.bodies.back()->closed)
          return;
        continue;
      }
      brackets.pass(token);
      statement.tooDeep |= place.depth + brackets.size() > maxNesting;
      if (location && brackets.size() <= location->second) {
        names[location->first].range.end = token.end() - begin;
        location.reset();
      }
      break;
    case TokenKind::Word:
      if (token.text == "loc" && !location && statement.kind != Kind::Alias &&
          (previous.kind != TokenKind::Punctuation ||
           !StringRef("=,([<").contains(previous.text)) &&
          Lexer(lexer).nextCode().is('(')) {
        location = {names.size(), brackets.size()};
        names.push_back({token.range().shifted(-int64_t(begin))});
        names.back().kind = Name::Kind::Location;
      } else if (std::optional<Token> last = lexer.skipShape()) {
        statement.tooDeep |= place.depth + brackets.size() >= maxNesting;
        token = *last;
      }
      break;
    case TokenKind::String:
      // The generic form of `@name`.
      if (previous.is('=') &&
          text.take_front(previous.begin).rtrim().ends_with("sym_name") &&
          !location) {
        names.push_back({token.range().shifted(-int64_t(begin)),
                         getSymbolId(unquote(token.text))});
        names.back().kind = Name::Kind::Symbol;
      }
      break;
    case TokenKind::Number:
      break;
    default:
      addName(begin);
    }
    advance();
  }
  // One that is not closed is left for the parser to reject.
  if (location)
    names.erase(names.begin() + location->first);
}

bool Scanner::opensBody(const Statement &statement, Offset begin,
                        StringRef brackets, const Place &place) {
  if (brackets.contains('<') || !canHaveBodies(statement, place))
    return false;
  // An op that we do not know may have a region in a list of its own.
  StringRef dialect = getInnerDialect(statement, begin, place);
  return (brackets.find_first_not_of('(') == StringRef::npos ||
          (dialect == unknownDialect && !previous.is('=') &&
           !statement.opName.shifted(begin).in(text).starts_with("\""))) &&
         look(dialect).opensBody();
}

bool Scanner::canHaveBodies(const Statement &statement,
                            const Place &place) const {
  return (statement.kind == Kind::Op || statement.kind == Kind::Junk) &&
         place.depth < maxNesting &&
         (statement.bodies.empty() || statement.bodies.back()->closed);
}

StringRef Scanner::getInnerDialect(const Statement &owner, Offset begin,
                                   const Place &place) {
  StringRef name = owner.opName.shifted(begin).in(text);
  if (name.starts_with("\""))
    return place.body.defaultDialect;
  return vocabulary.getInnerDialect(name, place.body.defaultDialect);
}

/// Scans from behind the opening brace to behind the closing one.
void Scanner::scanBody(Statement &owner, Offset begin, const Place &place) {
  Body &body = *owner.bodies.emplace_back(std::make_unique<Body>());
  body.owner = &owner;
  body.defaultDialect = getInnerDialect(owner, begin, place);
  Place inner{body, previous.end(), place.depth + 1};
  if (place.indentedUnder)
    inner.indentedUnder = begin;
  if (startsLine(text, begin))
    inner.ownerIndent = getIndentOf(begin);
  else
    isUntidy = true;
  body.closed = scanStatements(inner, body.statements);
  body.range =
      Range{inner.origin, body.closed ? token.begin : previous.end()}.shifted(
          -int64_t(begin));
  if (body.closed)
    advance();
  else
    found.unclosed = isUntidy = true;
}
