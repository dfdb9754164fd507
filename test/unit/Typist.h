#ifndef TENSOR_LSP_TEST_UNIT_TYPIST_H
#define TENSOR_LSP_TEST_UNIT_TYPIST_H

#include "server/syntax/Lexer.h"
#include <random>
#include <vector>

namespace tlsp {

/// Edits as people make them: keys, deletions, names changed, lines moved about
/// or commented out, and all of these undone.
class Typist {
public:
  Typist(llvm::StringRef sample, unsigned seed)
      : text(sample), sample(sample), random(seed) {}

  /// Makes the next edit in `text`.
  Change type() {
    bool undoes = !undo.empty() && pick(5) < 2;
    TextEdit edit = undoes ? undo.back() : invent();
    Offset newEnd = edit.range.begin + edit.text.size();
    if (undoes)
      undo.pop_back();
    else
      undo.push_back({{edit.range.begin, newEnd}, edit.range.in(text).str()});
    text.replace(edit.range.begin, edit.range.size(), edit.text);
    return {edit.range.begin, edit.range.end, newEnd};
  }

  std::string text;

private:
  TextEdit invent() {
    Offset at = pick(text.size() + 1), line = pickLine(text).begin;
    switch (pick(10)) {
    case 0:
      return {{at, at},
              std::string(1, "{}()[]<>\"%^@#!=:, \n/ax03."[pick(26)])};
    case 1:
      return {{at, std::min<Offset>(at + 1 + pick(4), text.size())}, ""};
    case 2:
      return {pickLine(text), ""};
    case 3:
      return {{line, line}, pickLine(sample).in(sample).str()};
    case 4:
      return {pickLine(text), pickLine(sample).in(sample).str()};
    case 5:
      return {{line, line}, "// "};
    case 6: {
      char sigil = "@@%"[pick(3)];
      return {pickName(text, sigil), pickName(sample, sigil).in(sample).str()};
    }
    case 7: {
      Range alias = pickName(text, "#!"[pick(2)]);
      Offset end = pick(2) ? alias.end : findLineEnd(text, alias.end);
      return {{Offset(alias.begin + pick(end - alias.begin + 1)), end}, ""};
    }
    case 8: {
      Range size = pickName(text, '?');
      return {size, size.empty() ? "" : "4"};
    }
    default:
      return {{at, at}, sample.substr(pick(sample.size()), pick(120)).str()};
    }
  }

  size_t pick(size_t count) { return random() % count; }

  Range pickLine(llvm::StringRef in) {
    size_t at = pick(in.size() + 1);
    return {Offset(in.take_front(at).rfind('\n') + 1),
            Offset(std::min(in.find('\n', at), in.size() - 1) + 1)};
  }

  Range pickName(llvm::StringRef in, char sigil) {
    std::vector<Range> names;
    Lexer lexer(in);
    for (Token token; (token = lexer.next()).kind != TokenKind::End;)
      if (token.text[0] == sigil)
        names.push_back(token.range());
    return names.empty() ? Range() : names[pick(names.size())];
  }

  llvm::StringRef sample;
  std::mt19937 random;
  std::vector<TextEdit> undo;
};

} // namespace tlsp

#endif
