#include "server/dump/DumpedText.h"

using namespace tlsp;
using llvm::StringRef;

PassHeader::PassHeader(StringRef title) {
  isBefore = title.consume_front("Before ");
  title.consume_front("After ");
  title = title.split(" ('").first;
  // "CSEPass: cse{options}" since MLIR 23, and before that "CSE (cse)".
  auto [name, pipeline] = title.split(": ");
  pass = pipeline.take_until([](char c) { return c == '{' || c == ' '; });
  if (pipeline.empty() && title.ends_with(")"))
    std::tie(name, pass) = title.drop_back().rsplit(" (");
  hasFailed = name.consume_back(" Failed") || title.ends_with(" Failed");
  if (pass.empty())
    pass = name;
}

OpHead tlsp::readOpHead(StringRef line) {
  Lexer lexer(line);
  Token token = lexer.next();
  bool hasResults = token.kind == TokenKind::Value;
  if (hasResults) {
    while (token.kind == TokenKind::Value || token.kind == TokenKind::Number ||
           token.is(',') || token.is(':'))
      token = lexer.next();
    if (!token.is('='))
      return {};
    token = lexer.next();
  }
  bool isGeneric = token.kind == TokenKind::String &&
                   line.substr(token.end()).starts_with("(");
  if (!isGeneric && token.kind != TokenKind::Word)
    return {};
  OpHead head{token.text.trim('"'), "", token.begin};
  if (!head.name.consume_front("builtin."))
    head.name.consume_front("func.");
  if (hasResults)
    return head;
  if (isGeneric) {
    head.symbol = line.split("sym_name = \"").second.split('"').first;
    return head;
  }
  do
    token = lexer.next();
  while (token.kind == TokenKind::Word);
  if (token.kind == TokenKind::Symbol)
    head.symbol = token.text.drop_front().trim('"');
  return head;
}

Range tlsp::takeLine(StringRef text, Offset &at) {
  Range line{at, findLineEnd(text, at)};
  at = line.end + (text.substr(line.end).starts_with("\r\n") ? 2 : 1);
  return line;
}
