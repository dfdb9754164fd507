#include "server/ide/Format.h"
#include "server/edit/check/MlirCheck.h"
#include "server/edit/check/TokenCheck.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static constexpr llvm::StringLiteral blanks = " \t";

/// Test authors line these up by hand, mostly from the margin.
static bool isTestDirective(StringRef comment) {
  StringRef rest = comment.drop_front(2).ltrim(blanks);
  StringRef word = rest.take_while([](char c) {
    return llvm::isUpper(c) || llvm::isDigit(c) || c == '-' || c == '_';
  });
  return word.size() > 2 && rest.drop_front(word.size()).starts_with(":");
}

/// To an unknown dialect, white space in its brackets is part of the value. In
/// a dense literal it lines up the columns.
static bool opensVerbatim(const Token &head, const Token &token) {
  return token.is('<') &&
         (head.kind == TokenKind::Attribute || head.kind == TokenKind::Type ||
          head.text == "dense" || head.text == "sparse");
}

namespace {
/// Chooses the space between two tokens on a line of one statement.
class Spacer {
public:
  explicit Spacer(const Statement &statement)
      : isOp(statement.kind == Statement::Kind::Op) {}

  bool wantsSpace(const Token &left, const Token &right, StringRef text) const {
    bool hasSpace = left.end() != right.begin;
    if (right.is(',') || right.is(')') || right.is(']') || left.is('(') ||
        left.is('['))
      return false;
    if (left.is(',') || left.text == "->" || right.text == "->")
      return true;
    if (left.is('=') || right.is('='))
      return hasSpace || !isComparison(left.is('=') ? left : right, text);
    if (left.is(':'))
      return hasSpace || isTypeColon(left, text);
    if (right.is(':') && isOp && depth == 0)
      return hasSpace || isTypeColon(right, text);
    return hasSpace || (right.is('{') && left.kind != TokenKind::Punctuation) ||
           (right.is('{') && (left.is(')') || left.is('>')));
  }

  void pass(const Token &token) {
    if (!token.is('<') && !token.is('>'))
      depth += isOpener(token) - isCloser(token);
  }

private:
  static bool isComparison(const Token &equal, StringRef text) {
    return StringRef("=>!").contains(text[equal.begin - 1]) ||
           text.substr(equal.end()).starts_with("=") ||
           text.substr(equal.end()).starts_with(">");
  }

  /// Not the colon of `%x:2`, `"file":1:2` or `@a::@b`.
  static bool isTypeColon(const Token &colon, StringRef text) {
    StringRef after = text.substr(colon.end()).ltrim(blanks);
    return text[colon.begin - 1] != ':' && !after.empty() && after[0] != ':' &&
           !llvm::isDigit(after[0]);
  }

  bool isOp;
  int depth = 0;
};

class Formatter {
public:
  Formatter(StringRef text, Range range, FormatStyle style)
      : text(text), lines(range), style(style) {}

  void formatBody(const Body &body, unsigned level) {
    Range whole = body.getRange();
    if (!whole.touches(lines))
      return;
    size_t index = std::max<size_t>(body.countUpTo(lines.begin), 1) - 1;
    Offset from = index ? body.statements[index]->getBegin() : whole.begin;
    for (; index < body.statements.size() && from <= lines.end; ++index) {
      const Statement &statement = *body.statements[index];
      formatComments({from, statement.getBegin()}, level);
      formatStatement(statement, level);
      from = statement.getRange().end;
    }
    if (index == body.statements.size() && from < whole.end)
      formatComments({from, whole.end}, level);
  }

  /// Trims the ends of the lines in the white space before `offset`, and gives
  /// the blanks that remain on the last.
  Range trimBefore(Offset offset) {
    Offset begin = text.take_front(offset).rtrim(" \t\r\n").size();
    for (Offset at = begin; at < offset; ++at) {
      if (isLineBreak(text[at])) {
        replace({begin, at}, "");
        begin = at + 1;
      }
    }
    return {begin, offset};
  }

  void replace(Range range, StringRef replacement) {
    if (lines.contains(range) && range.in(text) != replacement)
      edits.push_back({range, replacement.str()});
  }

  std::vector<TextEdit> edits;

private:
  void indent(const Token &token, unsigned columns) {
    unsigned tabs = style.useTabs ? columns / style.indentWidth : 0;
    replace(trimBefore(token.begin),
            std::string(tabs, '\t') +
                std::string(columns - tabs * style.indentWidth, ' '));
  }

  int getColumn(const Token &token) const {
    StringRef indent = getIndent(text, token.begin);
    return indent.size() + indent.count('\t') * (style.indentWidth - 1);
  }

  void formatComments(Range gap, unsigned level) {
    Lexer lexer(text, gap);
    for (Token token = lexer.next(); token.kind != TokenKind::End;
         token = lexer.next()) {
      if (token.kind != TokenKind::Comment || !token.startsLine)
        continue;
      if (token.text.starts_with("// -----") ||
          (isTestDirective(token.text) && getColumn(token) == 0))
        trimBefore(token.begin);
      else
        indent(token, level * style.indentWidth);
    }
  }

  void formatStatement(const Statement &statement, unsigned level) {
    using Kind = Statement::Kind;
    // Where a bracket is missing, the indentation says what was meant.
    if (statement.kind == Kind::Junk || statement.kind == Kind::Resources ||
        llvm::any_of(statement.bodies, [](auto &b) { return !b->closed; }))
      return;
    bool isOutdented = statement.kind == Kind::Label && level > 0;
    Layout layout{Spacer(statement), (level - isOutdented) * style.indentWidth,
                  statement.state != Statement::State::Broken};
    for (auto [index, range] : llvm::enumerate(getOwnRanges(statement))) {
      if (index > 0)
        formatBody(*statement.bodies[index - 1], level + 1);
      formatOwnText(range, index == 0, layout);
    }
  }

  struct Layout {
    Spacer spacer;
    unsigned column;
    bool respace;
    /// Where the statement began, if it began a line.
    std::optional<int> oldColumn;
  };

  void formatOwnText(Range range, bool isHead, Layout &layout) {
    Lexer lexer(text, range);
    Token last;
    for (Token token = lexer.next(); token.kind != TokenKind::End;
         last = token, token = lexer.next()) {
      bool isFirst = last.kind == TokenKind::End;
      if (token.startsLine && isFirst) {
        if (isHead)
          layout.oldColumn = getColumn(token);
        indent(token, layout.column);
      } else if (token.startsLine) {
        indent(token, layout.column + getHang(token, layout));
      } else if (!isFirst && layout.respace &&
                 token.kind != TokenKind::Comment) {
        replace({last.end(), token.begin},
                layout.spacer.wantsSpace(last, token, text) ? " " : "");
      }
      layout.spacer.pass(token);
      if (opensVerbatim(last, token))
        token = skipBrackets(lexer, token);
    }
  }

  /// A continued line keeps its place relative to the statement's first.
  unsigned getHang(const Token &token, const Layout &layout) const {
    int hang = layout.oldColumn ? getColumn(token) - *layout.oldColumn : 0;
    if (hang > 0)
      return hang;
    return isCloser(token) || token.is('{') ? 0 : style.indentWidth;
  }

  StringRef text;
  Range lines;
  FormatStyle style;
};
} // namespace

llvm::Expected<std::vector<TextEdit>>
tlsp::format(const Document &document, Range range, FormatStyle style) {
  StringRef text = document.getText();
  // A selection of whole lines ends at the start of the next.
  if (!range.empty() && range.end < text.size() &&
      findLineStart(text, range.end) == range.end)
    --range.end;
  Formatter formatter(
      text, {findLineStart(text, range.begin), findLineEnd(text, range.end)},
      style);
  for (const auto &section : document.getSections()) {
    if (section->getBegin() > 0)
      formatter.trimBefore(section->getBegin());
    formatter.formatBody(*section->bodies.front(), 0);
  }
  Range tail = formatter.trimBefore(text.size());
  bool lacksLineBreak = findLineStart(text, tail.begin) != tail.begin;
  formatter.replace(tail, lacksLineBreak ? getLineBreak(text) : "");

  // White space at the edge of a section is seen from both sides.
  std::vector<TextEdit> &edits = formatter.edits;
  llvm::sort(edits, [](auto &a, auto &b) { return a.range < b.range; });
  edits.erase(llvm::unique(edits), edits.end());
  if (llvm::Error error = checkSameTokens(document, edits))
    return error;
  if (llvm::Error error = checkWithMlir(document, edits))
    return error;
  return std::move(edits);
}
