#include "server/edit/Trivia.h"
#include "server/syntax/Lexer.h"

using namespace tlsp;
using llvm::StringRef;

Offset tlsp::skipBlanks(StringRef text, Offset offset) {
  return std::min(text.find_first_not_of(" \t", offset), text.size());
}

Offset tlsp::skipBlanksBack(StringRef text, Offset offset) {
  return text.take_front(offset).rtrim(" \t").size();
}

Offset tlsp::skipLineBreak(StringRef text, Offset offset) {
  if (text.substr(offset).starts_with("\r\n"))
    return offset + 2;
  return offset + (offset < text.size() && isLineBreak(text[offset]));
}

bool tlsp::endsLine(StringRef text, Offset offset) {
  offset = skipBlanks(text, offset);
  return offset == text.size() || isLineBreak(text[offset]);
}

/// The line above the one that `offset` starts, without its line break.
static std::optional<Range> findLineAbove(StringRef text, Offset offset) {
  StringRef above = text.take_front(skipBlanksBack(text, offset));
  if (!above.consume_back("\r\n") && !above.consume_back("\n") &&
      !above.consume_back("\r"))
    return std::nullopt;
  return Range{findLineStart(text, above.size()), Offset(above.size())};
}

bool tlsp::followsBlankLine(StringRef text, Offset offset) {
  std::optional<Range> above = findLineAbove(text, offset);
  return above && endsLine(text, above->begin);
}

Range tlsp::findTrailingComment(StringRef text, Offset offset) {
  Offset begin = skipBlanks(text, offset);
  if (!text.substr(begin).starts_with("//"))
    return {offset, offset};
  return {begin, findLineEnd(text, begin)};
}

Range tlsp::findLeadingComments(StringRef text, Offset offset, Offset limit) {
  Range comments{offset, offset};
  while (std::optional<Range> above = findLineAbove(text, comments.begin)) {
    Range comment = findTrailingComment(text, above->begin);
    if (comment.empty() || comment.begin < limit)
      break;
    comments.begin = comment.begin;
  }
  return comments;
}

static bool pointsUp(StringRef comment) {
  return comment.contains("expected-") &&
         (comment.contains("@above") || comment.contains("@-"));
}

Offset tlsp::findEndOfRemarks(StringRef text, Offset offset) {
  Offset end = findLineEnd(text, offset);
  while (true) {
    Range below = findTrailingComment(text, skipLineBreak(text, end));
    if (!pointsUp(below.in(text)))
      return end;
    end = below.end;
  }
}

bool tlsp::pointsDown(StringRef comments) {
  return comments.contains("tensor-lsp: ignore") ||
         (comments.contains("expected-") &&
          (comments.contains("@below") || comments.contains("@+")));
}

void tlsp::forEachComment(StringRef text, Range range,
                          llvm::function_ref<void(Range)> visit) {
  if (!range.in(text).contains("//"))
    return;
  Lexer lexer(text, range);
  for (Token token; (token = lexer.next()).kind != TokenKind::End;)
    if (token.kind == TokenKind::Comment)
      visit(token.range());
}

std::string tlsp::reindent(StringRef text, StringRef from, StringRef to) {
  std::string result;
  for (Offset begin = 0; begin < text.size();) {
    Offset end = skipLineBreak(text, findLineEnd(text, begin));
    StringRef line = text.slice(begin, end);
    if (begin > 0 && !endsLine(line, 0) && line.consume_front(from))
      result += to;
    result += line;
    begin = end;
  }
  return result;
}
