#include "server/ide/Cursor.h"
#include "server/ide/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static bool isInWord(char c) {
  return llvm::isAlnum(c) || StringRef("_.$").contains(c);
}

static Range findWord(StringRef text, Offset offset) {
  Range word{offset, offset};
  // A hyphen belongs to a name with a sigil only.
  Offset start = offset;
  while (start > 0 &&
         (isInWord(text[start - 1]) || text[start - 1] == '-' ||
          (text[start - 1] == '#' && start > 1 && isInWord(text[start - 2]))))
    --start;
  if (start > 0 && StringRef("%^@#!").contains(text[start - 1]))
    word.begin = start - 1;
  else
    while (word.begin > 0 && isInWord(text[word.begin - 1]))
      --word.begin;
  word.end += text.drop_front(offset).take_while(isInWord).size();
  return word;
}

static Body *findBody(Statement &statement, Offset offset) {
  for (const auto &body : statement.bodies)
    if (body->getRange().touches({offset, offset}))
      return body.get();
  return nullptr;
}

/// Whether the statement goes on at `offset`, which is behind it.
static bool continuesTo(StringRef text, const Statement &statement,
                        Offset offset) {
  Offset end = statement.getRange().end;
  if (statement.kind == Statement::Kind::Label)
    return false;
  if (findLineEnd(text, end) >= offset)
    return true;
  StringRef written = text.take_front(end);
  return statement.state != Statement::State::Parsed &&
         (StringRef(",:=([<").contains(written.back()) ||
          written.ends_with("->"));
}

static void findStatement(const Document &document, Cursor &cursor) {
  Offset offset = cursor.word.begin;
  Statement &innermost = document.getStatementAt(offset);
  cursor.body = findBody(innermost, offset);
  if (!cursor.body && !innermost.parent)
    cursor.body = innermost.bodies.front().get();
  if (!cursor.body) {
    cursor.body = innermost.parent;
    cursor.statement = &innermost;
  } else if (size_t count = cursor.body->countUpTo(offset)) {
    Statement &previous = *cursor.body->statements[count - 1];
    if (continuesTo(document.getText(), previous, offset))
      cursor.statement = &previous;
  }
}

static void findCommentOrString(StringRef text, Offset offset, Cursor &cursor) {
  Lexer lexer(text, {findLineStart(text, offset), offset});
  Token last;
  for (Token token = lexer.next(); token.kind != TokenKind::End;
       token = lexer.next())
    last = token;
  cursor.inComment = last.kind == TokenKind::Comment;
  cursor.inString = last.kind == TokenKind::String && last.end() == offset &&
                    (last.text.size() == 1 || !last.text.ends_with("\""));
}

/// The scanner may take a half-typed line for more of a broken statement above.
static bool startsAnew(StringRef text, const Cursor &cursor) {
  Offset begin = cursor.statement->getBegin(), word = cursor.word.begin;
  size_t indent = getIndent(text, word).size();
  return cursor.statement->state != Statement::State::Parsed &&
         findLineStart(text, word) + indent == word &&
         indent <= getIndent(text, begin).size();
}

Cursor tlsp::readCursor(const Document &document, Offset offset) {
  StringRef text = document.getText();
  Cursor cursor{findWord(text, offset)};
  cursor.typed = text.slice(cursor.word.begin, offset);
  findCommentOrString(text, offset, cursor);
  findStatement(document, cursor);
  if (cursor.statement && startsAnew(text, cursor))
    cursor.statement = nullptr;
  if (cursor.statement)
    cursor.before = getOwnTokens(document, *cursor.statement);
  llvm::erase_if(cursor.before, [&](const Token &token) {
    return token.end() > cursor.word.begin;
  });
  return cursor;
}
