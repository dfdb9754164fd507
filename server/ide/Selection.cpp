#include "server/ide/Selection.h"
#include "server/ide/StatementQueries.h"

using namespace tlsp;

std::vector<Range> tlsp::getSelectionRanges(const Document &document,
                                            Offset offset) {
  std::vector<Range> ranges;
  auto add = [&](Range range) {
    Range inner = ranges.empty() ? Range{offset, offset} : ranges.back();
    if (range.contains(inner) && range != inner)
      ranges.push_back(range);
  };

  Statement &innermost = document.getStatementAt(offset);
  std::vector<Token> tokens = getOwnTokens(document, innermost);
  size_t at = llvm::partition_point(
                  tokens, [&](const Token &t) { return t.end() <= offset; }) -
              tokens.begin();
  if (at < tokens.size())
    add(tokens[at].range());
  auto brackets = findOpenBrackets(llvm::ArrayRef(tokens).take_front(at + 1));
  for (size_t open : llvm::reverse(brackets)) {
    size_t close = findCloser(tokens, open);
    if (close == tokens.size())
      continue;
    add({tokens[open].end(), tokens[close].begin});
    // `tensor<4xf32>` and `ins(%a : f32)` are one thing with their word.
    bool hasHead = open > 0 && tokens[open - 1].end() == tokens[open].begin &&
                   tokens[open - 1].kind != TokenKind::Punctuation;
    add({tokens[open - hasHead].begin, tokens[close].end()});
  }

  for (Statement *at = &innermost; at; at = at->getParent()) {
    add(at->getRange());
    if (at->parent)
      add({at->parent->statements.front()->getBegin(),
           at->parent->statements.back()->getRange().end});
  }
  add({0, Offset(document.getText().size())});
  if (ranges.empty())
    ranges.push_back({offset, offset});
  return ranges;
}
