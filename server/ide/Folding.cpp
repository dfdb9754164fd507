#include "server/ide/Folding.h"
#include "server/syntax/Lexer.h"

using namespace tlsp;
using Kind = FoldingRange::Kind;

namespace {
struct Folder {
  void add(Range range, Kind kind) {
    llvm::StringRef content = range.in(text).rtrim();
    range.end = range.begin + content.size();
    if (findLineEnd(text.take_front(range.end), range.begin) < range.end)
      ranges.push_back({range, kind});
  }

  /// Comments on lines that follow each other fold together.
  void addComments(Range gap) {
    if (!gap.in(text).contains('/'))
      return;
    Lexer lexer(text, gap);
    Range run;
    for (Token token = lexer.next(); token.kind != TokenKind::End;
         token = lexer.next()) {
      if (token.kind != TokenKind::Comment || !token.startsLine)
        continue;
      llvm::StringRef between = text.slice(run.end, token.begin);
      if (run.empty() || between.count('\n') > 1 || between.count('\r') > 1) {
        add(run, Kind::Comment);
        run.begin = token.begin;
      }
      run.end = token.end();
    }
    add(run, Kind::Comment);
  }

  /// A block folds from its label on, and aliases that follow each other fold
  /// together.
  void visit(const Body &body) {
    Range whole = body.getRange(), group;
    Offset previousEnd = whole.begin;
    bool inAliases = false;
    for (const auto &statement : body.statements) {
      Range range = statement->range.shifted(whole.begin);
      bool isAlias = statement->kind == Statement::Kind::Alias;
      bool isLabel = statement->kind == Statement::Kind::Label;
      if (isLabel || isAlias != inAliases) {
        add(group, Kind::Code);
        group = isLabel || isAlias ? range : Range();
      } else if (!group.empty()) {
        group.end = range.end;
      }
      inAliases = isAlias;
      addComments({previousEnd, range.begin});
      previousEnd = range.end;
      if (statement->bodies.empty() && !isLabel)
        add(range, Kind::Code);
      visitBodies(*statement, range.begin);
    }
    add(group, Kind::Code);
    addComments({previousEnd, std::max(previousEnd, whole.end)});
  }

  /// The first body folds into the statement's first line, with its header.
  void visitBodies(const Statement &statement, Offset begin) {
    for (const auto &body : statement.bodies) {
      Range range = body->getRange();
      bool isFirst = body == statement.bodies.front();
      add({isFirst ? begin : range.begin, range.end}, Kind::Code);
      visit(*body);
    }
  }

  llvm::StringRef text;
  std::vector<FoldingRange> ranges;
};
} // namespace

std::vector<FoldingRange> tlsp::getFoldingRanges(const Document &document) {
  Folder folder{document.getText()};
  for (const auto &section : document.getSections()) {
    if (document.getSections().size() > 1)
      folder.add(section->getRange(), Kind::Section);
    folder.visit(*section->bodies.front());
  }
  llvm::sort(folder.ranges, [](const auto &a, const auto &b) {
    return std::tie(a.range.begin, b.range.end) <
           std::tie(b.range.begin, a.range.end);
  });
  return std::move(folder.ranges);
}
