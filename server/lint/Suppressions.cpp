#include "server/lint/Suppressions.h"
#include "server/lint/Rule.h"
#include "server/model/Document.h"
#include "server/syntax/Directives.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {

/// The first token of the code that a comment is about: that on its own line,
/// or else the next.
static Token findSubject(StringRef text, Range comment) {
  return Lexer(text, {findLineStart(text, comment.begin), Offset(text.size())})
      .nextCode();
}

/// A blank line cuts a comment off, as when a fix has removed its op.
static bool holdsBlankLine(StringRef text, Range gap) {
  Lexer lexer(text, gap);
  for (Offset end = gap.begin; end < gap.end;) {
    Token comment = lexer.next();
    StringRef space = text.slice(end, comment.begin);
    if (std::max(space.count('\n'), space.count('\r')) > 1)
      return true;
    end = comment.end();
  }
  return false;
}

/// That line, and the whole of each statement that is on it.
static Range findCovered(const Document &document, Range comment) {
  StringRef text = document.getText();
  Token first = findSubject(text, comment);
  bool isAbove = first.begin > comment.begin;
  if (isAbove &&
      (first.is('}') || holdsBlankLine(text, {comment.end, first.begin})))
    return {};
  Range line = {first.begin, findLineEnd(text, first.begin)};
  Range covered = {line.begin, line.end + 1};
  Lexer lexer(text, line);
  Token last = first;
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    last = token;
  // A brace that only closes the op around the line's statement is left out.
  if (last.is('}'))
    last = first;
  for (Token token : {first, last}) {
    Statement &statement = document.getStatementAt(token.begin);
    if (statement.kind == Statement::Kind::Section)
      continue;
    covered.begin = std::min(covered.begin, statement.getBegin());
    covered.end = std::max(covered.end, statement.getRange().end + 1);
  }
  return covered;
}

/// `list` follows the word `ignore`. Without brackets, it names every rule.
static bool namesRule(StringRef list, const Rule &rule) {
  if (!list.consume_front("["))
    return true;
  return any_of(split(list.split(']').first, ','), [&](StringRef name) {
    return name.trim() == rule.name || name.trim() == "ALL";
  });
}

static void sortAndMerge(std::vector<Range> &ranges) {
  llvm::sort(ranges);
  std::vector<Range> merged;
  for (Range range : ranges) {
    if (merged.empty() || merged.back().end < range.begin)
      merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  ranges = std::move(merged);
}

Suppressions::Suppressions(const Document &document) {
  for (Range comment : document.getDirectives().get(Directives::Suppression)) {
    StringRef words = comment.in(document.getText()).trim();
    bool wholeFile = words.consume_front("file-");
    if (!words.consume_front("ignore") || (!words.empty() && isAlnum(words[0])))
      continue;
    Range range =
        wholeFile ? Range{0, UINT32_MAX} : findCovered(document, comment);
    for (const Rule *rule : getRules())
      if (namesRule(words.ltrim(), *rule))
        covered[rule].push_back(range);
  }
  for (auto &[rule, ranges] : covered)
    sortAndMerge(ranges);
}

bool Suppressions::covers(const Rule &rule, Offset offset) const {
  auto found = covered.find(&rule);
  if (found == covered.end())
    return false;
  auto range = partition_point(
      found->second, [&](Range range) { return range.end <= offset; });
  return range != found->second.end() && range->contains(offset);
}

} // namespace tlsp
