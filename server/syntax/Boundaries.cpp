#include "server/syntax/Boundaries.h"
#include <optional>

using namespace tlsp;
using llvm::StringRef;

static bool isOneOf(const Token &token, StringRef punctuation) {
  return token.kind == TokenKind::Punctuation && token.text.size() == 1 &&
         punctuation.contains(token.text[0]);
}

static Token peek(Lexer lexer) { return lexer.nextCode(); }

static bool wantsMore(const Token &token) {
  return isOneOf(token, ",=:") || token.text == "->";
}

static bool isDotted(const Token &token) {
  return token.kind == TokenKind::Word && token.text.contains('.');
}

/// `"name"(%a, %b)`, but not `"name"(%a : type)`, which only PDL writes.
static bool isGenericName(const Token &token, Lexer rest) {
  if (token.kind != TokenKind::String || !rest.nextCode().is('('))
    return false;
  Token next = rest.nextCode();
  while (next.kind == TokenKind::Value || next.is(','))
    next = rest.nextCode();
  return !next.is(':');
}

/// Given `%a`, skips `:2, %b =` and returns the token after it.
static std::optional<Token> skipResults(Lexer &rest) {
  while (true) {
    Token token = rest.nextCode();
    if (token.is(':')) {
      if (rest.nextCode().kind != TokenKind::Number)
        return std::nullopt;
      token = rest.nextCode();
    }
    if (token.is('='))
      return rest.nextCode();
    if (!token.is(',') || rest.nextCode().kind != TokenKind::Value)
      return std::nullopt;
  }
}

/// Given `^name`, skips `(...):` and returns the token after it.
static std::optional<Token> skipLabel(Lexer rest) {
  Token token = rest.nextCode();
  if (token.is('(')) {
    for (int depth = 1; depth > 0;) {
      token = rest.nextCode();
      if (token.kind == TokenKind::End || token.kind == TokenKind::Block)
        return std::nullopt;
      depth += token.is('(') - token.is(')');
    }
    token = rest.nextCode();
  }
  return token.is(':') ? std::optional(rest.nextCode()) : std::nullopt;
}

static bool isKnownOp(const Surroundings &at, const Token &token) {
  return token.kind == TokenKind::Word &&
         at.vocabulary.isOp(token.text, at.defaultDialect);
}

/// Whether the token starts `%a = dialect.op`, as no op's own syntax does.
static bool startsSureAssignment(const Surroundings &at) {
  Lexer rest = at.rest;
  std::optional<Token> name = skipResults(rest);
  return name && (isDotted(*name) || isKnownOp(at, *name) ||
                  isGenericName(*name, rest));
}

static bool endsLineWithComma(Lexer rest) {
  while (rest.nextCode().is(',')) {
    Token next = rest.nextCode();
    if (next.kind != TokenKind::Value || next.startsLine)
      return next.startsLine;
  }
  return false;
}

/// Whether the token's line is indented under the statement before it.
static bool hangs(const Surroundings &at) {
  return getIndent(at.text, at.token.begin).size() >
         getIndent(at.text, at.statementBegin).size();
}

/// The syntax of an op that we do not know may hold the name of any other.
static bool followsUnknownOp(const Surroundings &at) {
  return at.opName.contains('.') && !at.opName.starts_with("\"") &&
         !at.vocabulary.isOp(at.opName, at.defaultDialect);
}

bool Surroundings::startsAlias() const {
  return (token.kind == TokenKind::Attribute ||
          token.kind == TokenKind::Type) &&
         peek(rest).is('=') && !token.text.contains('.');
}

/// Without results of its own, a line under an unknown op may be a part of it.
static bool continuesUnknownOp(const Surroundings &at) {
  return (at.token.kind == TokenKind::Word ||
          at.token.kind == TokenKind::String) &&
         at.token.startsLine && at.token.text != "return" && hangs(at) &&
         followsUnknownOp(at);
}

bool Surroundings::startsStatement() const {
  if (continuesUnknownOp(*this))
    return false;
  switch (token.kind) {
  case TokenKind::Value: {
    // A half-typed `op %a,` does not begin the next line's results.
    if (!token.startsLine)
      return !previous.is(',') && startsSureAssignment(*this) &&
             !((isDotted(previous) || isKnownOp(*this, previous)) &&
               endsLineWithComma(rest));
    Lexer ahead = rest;
    std::optional<Token> name = skipResults(ahead);
    if (name && name->kind == TokenKind::Value)
      return name->startsLine && skipResults(ahead);
    return name && name->kind != TokenKind::Number &&
           (isDotted(*name) || isKnownOp(*this, *name) ||
            isGenericName(*name, ahead) || !hangs(*this));
  }
  case TokenKind::Word:
    // `stablehlo.reduce` names the op of its body.
    if (previous.text == "applies")
      return false;
    if (!token.startsLine)
      return !wantsMore(previous) &&
             (isDotted(token) || token.text == "return") &&
             isKnownOp(*this, token) && !followsUnknownOp(*this);
    return isKnownOp(*this, token) ? isDotted(token) || !previous.is('=')
                                   : isDotted(token) && !wantsMore(previous);
  case TokenKind::String:
    return token.startsLine && !wantsMore(previous) &&
           isGenericName(token, rest);
  case TokenKind::Block: {
    if (previous.is(',') || previous.text == "->")
      return false;
    std::optional<Token> next = skipLabel(rest);
    // `invoke @f() to ^a unwind ^b : () -> ()` has no label.
    return next && (token.startsLine || next->kind == TokenKind::Value ||
                    next->kind == TokenKind::String || isDotted(*next) ||
                    isKnownOp(*this, *next));
  }
  case TokenKind::Attribute:
  case TokenKind::Type:
    if (!startsAlias())
      return false;
    if (token.startsLine)
      return !hangs(*this) || (defaultDialect == "builtin" && opName.empty());
    return !wantsMore(previous) && defaultDialect == "builtin" &&
           !followsUnknownOp(*this);
  default:
    return token.text == "{-#";
  }
}

bool Surroundings::startsStatementInBrackets() const {
  if (!token.startsLine || continuesUnknownOp(*this))
    return false;
  switch (token.kind) {
  case TokenKind::Value:
    return startsSureAssignment(*this);
  case TokenKind::Word: {
    Token next = peek(rest);
    if (isOneOf(next, "=,:<])") || (previous.is('{') && next.is('{')) ||
        (next.is('}') && isOneOf(previous, "{,")))
      return false;
    return isKnownOp(*this, token) ||
           (isDotted(token) &&
            (next.kind == TokenKind::Value || next.kind == TokenKind::Symbol));
  }
  case TokenKind::String:
    return !wantsMore(previous) && !isOneOf(previous, "([<{") &&
           isGenericName(token, rest);
  case TokenKind::Block:
    return skipLabel(rest).has_value();
  case TokenKind::Attribute:
  case TokenKind::Type:
    return startsAlias() && !hangs(*this);
  default:
    return false;
  }
}

bool Surroundings::opensBody() const {
  Lexer ahead = rest;
  Token first = ahead.nextCode(), second = peek(ahead);
  // An unknown op may have anything in braces, and no parser will correct us.
  bool isUnknown = defaultDialect == unknownDialect;
  switch (first.kind) {
  case TokenKind::End:
    return false;
  case TokenKind::Block:
    return true;
  case TokenKind::Value:
    if (std::optional<Token> name = skipResults(ahead))
      return !isUnknown || name->startsLine || name->kind == TokenKind::Word ||
             name->kind == TokenKind::String;
    return first.startsLine && !isOneOf(second, ",:}") &&
           (!isUnknown || second.startsLine);
  case TokenKind::String:
    return second.is('(') || (first.startsLine && !isOneOf(second, "=,}"));
  case TokenKind::Word:
    if (isOneOf(second, "=,") || (isUnknown && second.is(':') &&
                                  !isDotted(first) && first.text != "return"))
      return false;
    if (second.is('}'))
      return first.startsLine &&
             (isKnownOp(*this, first) ||
              (isDotted(first) && previous.text != "attributes"));
    return first.startsLine || isDotted(first) || isKnownOp(*this, first);
  default:
    return first.startsLine && !first.is('}') &&
           first.kind != TokenKind::Symbol && !isUnknown;
  }
}

bool Surroundings::startsDumpedStatement() const {
  Token next = peek(rest);
  if (token.kind == TokenKind::Attribute || token.kind == TokenKind::Type)
    return next.is('=');
  if (token.kind == TokenKind::Value)
    return startsSureAssignment(*this);
  // A diagnostic starts with a dotted word as well: `model.mlir:3:5: error`.
  if (isDotted(token) && !isKnownOp(*this, token)) {
    StringRef line = text.slice(token.end(), findLineEnd(text, token.end()));
    return !next.is(':') && (line.contains('@') || line.contains('{'));
  }
  // And so does a pipeline: `builtin.module(cse)`.
  return (isKnownOp(*this, token) && !next.is('(')) ||
         isGenericName(token, rest) || token.text == "{-#";
}
