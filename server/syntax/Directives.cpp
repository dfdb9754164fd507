#include "server/syntax/Directives.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tlsp {

static constexpr StringLiteral keywords[] = {"RUN:", "DEFINE:", "expected-",
                                             "tensor-lsp:"};

/// The comment of a line; slashes in a string start none.
static Token findComment(StringRef text, Range line) {
  Lexer lexer(text, line);
  Token token = lexer.next();
  while (token.kind != TokenKind::Comment && token.kind != TokenKind::End)
    token = lexer.next();
  return token;
}

Directives::Lists Directives::scan(StringRef text, Range lines) {
  Lists lists;
  StringRef searched = text.take_front(lines.end);
  for (size_t at = lines.begin;
       (at = searched.find('/', at)) != StringRef::npos;) {
    Offset lineEnd = findLineEnd(text, at);
    StringRef rest = text.slice(at, lineEnd);
    for (auto [keyword, list] : zip(keywords, lists)) {
      if (!rest.contains(keyword))
        continue;
      Token comment = findComment(text, {findLineStart(text, at), lineEnd});
      if (size_t hit = comment.text.find(keyword); hit != StringRef::npos)
        list.push_back({Offset(comment.begin + hit + keyword.size()), lineEnd});
    }
    at = lineEnd;
  }
  return lists;
}

Directives::Directives(StringRef text)
    : found(scan(text, {findLineStart(text, 0), Offset(text.size())})) {}

void Directives::update(StringRef newText, Change change) {
  Range lines = {std::min(findLineStart(newText, change.begin), change.begin),
                 findLineEnd(newText, change.newEnd)};
  Offset oldEnd = lines.end - change.growth();
  Lists rescanned = scan(newText, lines);
  for (auto [list, fresh] : zip(found, rescanned)) {
    auto first =
        partition_point(list, [&](Range x) { return x.begin < lines.begin; });
    auto last =
        partition_point(list, [&](Range x) { return x.begin <= oldEnd; });
    for (Range &later : make_range(last, list.end()))
      later = later.shifted(change.growth());
    list.insert(list.erase(first, last), fresh.begin(), fresh.end());
  }
}

} // namespace tlsp
