#include "server/ide/completion/Cursor.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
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

static bool leadsOn(StringRef written) {
  return StringRef(",:=([<").contains(written.back()) ||
         written.ends_with("->");
}

/// Whether the statement goes on at `offset`, which is behind it.
static bool continuesTo(StringRef text, const Statement &statement,
                        Offset offset) {
  Offset end = statement.getRange().end;
  if (statement.kind == Statement::Kind::Label)
    return false;
  if (findLineEnd(text, end) >= offset)
    return true;
  return statement.state != Statement::State::Parsed &&
         leadsOn(text.take_front(end));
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
  if (cursor.typed.starts_with("%") && begin < word &&
      text.take_front(word).rtrim().ends_with(","))
    return false;
  return cursor.statement->state != Statement::State::Parsed &&
         findLineStart(text, word) + indent == word &&
         indent <= getIndent(text, begin).size();
}

/// Likewise if the line has begun with a name, and nothing above leads to it.
static void dropLinesAbove(StringRef text, Cursor &cursor) {
  std::vector<Token> &tokens = cursor.before;
  Offset line = findLineStart(text, cursor.word.begin);
  auto first = llvm::partition_point(
      tokens, [&](const Token &token) { return token.begin < line; });
  if (first == tokens.begin() || first == tokens.end() ||
      cursor.statement->state == Statement::State::Parsed)
    return;
  if ((first->kind == TokenKind::Value || first->kind == TokenKind::Block) &&
      !leadsOn(first[-1].text) &&
      first->begin - line <= getIndent(text, tokens.front().begin).size())
    tokens.erase(tokens.begin(), first);
}

static bool endsLineAfter(StringRef rest, StringRef skipped) {
  rest = rest.ltrim(skipped);
  return rest.empty() || isLineBreak(rest.front()) || rest.starts_with("//");
}

Cursor tlsp::readCursor(const Document &document, Offset offset) {
  StringRef text = document.getText();
  Cursor cursor{findWord(text, offset)};
  cursor.typed = text.slice(cursor.word.begin, offset);
  findCommentOrString(text, offset, cursor);
  cursor.endsLine = endsLineAfter(text.drop_front(offset), " \t");
  cursor.endsTyping = endsLineAfter(text.drop_front(offset), " \t)]}\"");
  findStatement(document, cursor);
  if (cursor.statement && startsAnew(text, cursor))
    cursor.statement = nullptr;
  if (cursor.statement)
    cursor.before = getOwnTokens(document, *cursor.statement);
  llvm::erase_if(cursor.before, [&](const Token &token) {
    return token.end() > cursor.word.begin;
  });
  dropLinesAbove(text, cursor);
  return cursor;
}

bool Cursor::startsStatement() const {
  return llvm::all_of(before, [](const Token &token) {
    return token.kind == TokenKind::Value || token.is(',') || token.is(':') ||
           token.kind == TokenKind::Number;
  });
}

bool Cursor::isAtOpName() const {
  return before.empty() ||
         (before.front().kind == TokenKind::Value && before.back().is('=') &&
          llvm::count_if(before, [](auto &t) { return t.is('='); }) == 1);
}

/// In a half-typed statement, no `=` or `:` shows yet that a name is new.
static bool startsArgument(ArrayRef<Token> tokens) {
  static constexpr StringRef loops[] = {"scf.for", "affine.for"};
  static constexpr StringRef lists[] = {
      "iter_args",    "shared_outs", "scf.while",       "scf.forall",
      "scf.parallel", "reducer",     "affine.parallel", "stablehlo.while"};
  if (llvm::is_contained(loops, tokens.back().text))
    return true;
  llvm::SmallVector<size_t> open = findOpenBrackets(tokens);
  if (open.empty() || open.back() == 0 ||
      !(tokens.back().is('(') || tokens.back().is(',')))
    return false;
  return tokens.front().kind == TokenKind::Block ||
         llvm::is_contained(lists, tokens[open.back() - 1].text);
}

bool tlsp::definesName(const Document &document, const Cursor &cursor) {
  if (cursor.startsStatement())
    return true;
  if (NameRef name = document.getNameAt(cursor.word.begin);
      name && name.getRange().begin == cursor.word.begin &&
      name.name->role != Name::Role::Use)
    return true;
  StringRef op = cursor.before.front().text;
  bool isHeader = op.ends_with(".func") || op.ends_with("module");
  if (cursor.typed.starts_with("@"))
    return isHeader && cursor.before.size() <= 2;
  return cursor.typed.starts_with("%") &&
         (isHeader || startsArgument(cursor.before));
}
