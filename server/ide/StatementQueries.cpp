#include "server/ide/StatementQueries.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/ShortText.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static void walkStatement(Statement &statement, Range range,
                          llvm::function_ref<void(Statement &)> visit) {
  if (!statement.getRange().touches(range))
    return;
  visit(statement);
  for (const auto &body : statement.bodies) {
    if (!body->getRange().touches(range))
      continue;
    size_t first = std::max<size_t>(body->countUpTo(range.begin), 1) - 1;
    for (size_t i = first, end = body->countUpTo(range.end); i < end; ++i)
      walkStatement(*body->statements[i], range, visit);
  }
}

void tlsp::walkRange(const Document &document, Range range,
                     llvm::function_ref<void(Statement &)> visit) {
  for (const auto &section : document.getSections())
    walkStatement(*section, range, visit);
}

llvm::SmallVector<Range, 2> tlsp::getOwnRanges(const Statement &statement) {
  llvm::SmallVector<Range, 2> ranges{statement.getRange()};
  for (const auto &body : statement.bodies) {
    Range inner = body->getRange();
    Offset end = std::exchange(ranges.back().end, inner.begin);
    ranges.push_back({inner.end, std::max(inner.end, end)});
  }
  return ranges;
}

std::vector<Token> tlsp::getOwnTokens(const Document &document,
                                      const Statement &statement) {
  constexpr size_t maxTokens = 20000;
  std::vector<Token> tokens;
  for (Range range : getOwnRanges(statement)) {
    Lexer lexer(document.getText(), range);
    for (Token token = lexer.nextCode();
         token.kind != TokenKind::End && tokens.size() < maxTokens;
         token = lexer.nextCode())
      tokens.push_back(token);
  }
  return tokens;
}

std::string tlsp::getHeadline(const Document &document,
                              const Statement &statement) {
  constexpr size_t maxSize = 400;
  Range head = getOwnRanges(statement).front();
  if (statement.kind == Statement::Kind::Op && !statement.bodies.empty())
    --head.end;
  return squeeze(head.in(document.getText()), maxSize);
}

Statement &tlsp::findStatementOnLine(const Document &document, Offset offset) {
  StringRef text = document.getText();
  Offset lineStart = findLineStart(text, offset);
  Offset code = lineStart + getIndent(text, lineStart).size();
  if (offset <= code)
    return document.getStatementAt(code);
  Statement &here = document.getStatementAt(offset);
  bool inBody = llvm::any_of(here.bodies, [&](const auto &body) {
    return body->getRange().touches({offset, offset});
  });
  // Behind the line's code, or in its comment.
  return inBody ? document.getStatementAt(code) : here;
}

Statement *tlsp::findOpOnLine(const Document &document, Offset offset) {
  Statement *statement = &findStatementOnLine(document, offset);
  while (statement && statement->kind != Statement::Kind::Op)
    statement = statement->getParent();
  return statement;
}

Range tlsp::toWholeLines(StringRef text, Range range) {
  Offset end = findLineEnd(text, range.end);
  return {
      findLineStart(text, range.begin),
      Offset(end +
             (text.substr(end).starts_with("\r\n") ? 2 : end < text.size()))};
}

StringRef tlsp::getText(const Document &document, NameRef name) {
  return name.getRange().in(document.getText());
}

NameRef tlsp::resolveName(const Document &document, NameRef name) {
  if (name.name->role == Name::Role::Use)
    return document.findDefinition(name);
  if (name.name->role == Name::Role::None)
    name.name = llvm::find_if(name.statement->names, [&](const Name &other) {
      return other.role == Name::Role::None && other.id == name.name->id;
    });
  return name;
}

Range tlsp::getStemRange(const Document &document, NameRef name) {
  Range range = name.getRange();
  if (name.name->kind == Name::Kind::Value)
    range.end =
        range.begin + getText(document, name).split('#').first.rtrim().size();
  return range;
}

NameRef tlsp::getSymbol(Statement &statement) {
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Definition)
      return {&statement, &name};
  return {};
}

std::string tlsp::getSymbolName(const Document &document,
                                Statement &statement) {
  NameRef symbol = getSymbol(statement);
  return symbol ? unquote(getText(document, symbol).ltrim('@')) : "";
}

bool tlsp::isFunction(const Document &document, Statement &statement) {
  NameRef symbol = getSymbol(statement);
  if (!symbol)
    return false;
  if (statement.op && mlir::isa<mlir::FunctionOpInterface>(statement.op))
    return true;
  Range rest{symbol.getRange().end, statement.getRange().end};
  return Lexer(document.getText(), rest).nextCode().is('(');
}

Statement *tlsp::findFunction(const Document &document, Statement &statement) {
  Statement *at = &statement;
  while (at && !isFunction(document, *at))
    at = at->getParent();
  return at;
}

std::string tlsp::describe(const Document &document, Statement &statement) {
  if (getSymbol(statement))
    return "@" + getSymbolName(document, statement);
  std::string results;
  for (Name &name : statement.names)
    if (name.role == Name::Role::Result)
      results += ((results.empty() ? "" : ", ") +
                  getText(document, {&statement, &name}))
                     .str();
  std::string op = statement.kind == Statement::Kind::Section
                       ? "the module"
                       : document.getFullOpName(statement);
  return results.empty() ? op : squeeze(results, 60) + " = " + op;
}
