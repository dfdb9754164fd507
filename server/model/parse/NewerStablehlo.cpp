#include "server/model/parse/NewerStablehlo.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "server/model/scan/OwnTokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

/// Whether the words right inside the bracket `tokens[open]` are StableHLO's.
static bool holdsKeywords(ArrayRef<OwnToken> tokens, size_t open,
                          OpNames &opNames) {
  if (open < 2)
    return false;
  const Token &head = tokens[open - 1];
  if (head.kind == TokenKind::Attribute)
    return opNames.isBuiltInStablehlo(head.text.drop_front()) &&
           !opNames.isForeignSymbol(head.text);
  return head.is('=') &&
         llvm::is_contained({"algorithm", "precision", "window"},
                            tokens[open - 2].text);
}

/// Otherwise it is a type, a value that lacks its `%`, or the like.
static bool isInPlaceOfKeyword(const Token &before, const Token &word,
                               const Token &after, bool isFirst) {
  if (after.is('=') || llvm::none_of(word.text, llvm::isLower))
    return true;
  if (before.is(':') || before.is('=') || before.text == "->" ||
      llvm::any_of(word.text, llvm::isDigit))
    return false;
  return !(isFirst || before.is(',')) || isOpener(after);
}

/// In `dense<"0x...">`, later versions of MLIR give each `i1` a whole byte.
static bool hasByteForEachBit(ArrayRef<OwnToken> tokens, StringRef text) {
  for (const Token &token : tokens) {
    StringRef type = text.substr(token.end());
    if (!token.text.starts_with("\"0x") || !type.consume_front("> : tensor<"))
      continue;
    uint64_t count = 1;
    for (uint64_t size = 0; !type.consumeInteger(10, size);
         type.consume_front("x"))
      count *= size;
    if (type.starts_with("i1>") && token.text.size() == 2 * count + 4)
      return true;
  }
  return false;
}

static bool areBalanced(ArrayRef<OwnToken> tokens) {
  return llvm::none_of(tokens, isUnclosedString) &&
         findOpenBrackets(tokens).empty() &&
         llvm::count_if(tokens, isOpener) == llvm::count_if(tokens, isCloser);
}

bool tlsp::hasNewerSyntax(const Statement &statement, StringRef text,
                          OpNames &opNames) {
  if (!text.contains("stablehlo"))
    return false;
  SmallVector<OwnToken, 32> tokens = getOwnTokens(statement, text);
  if (!areBalanced(tokens))
    return false;
  StringRef name = statement.opName.in(text);
  auto op =
      opNames.isBuiltInStablehlo(name) ? opNames.find(name, "") : std::nullopt;
  auto isNewer = [&](size_t index) {
    const Token &before = tokens[index - 1], &word = tokens[index];
    Token after = index + 1 < tokens.size() ? tokens[index + 1] : Token();
    if (word.text.contains('.'))
      return before.text == "applies" &&
             opNames.isBuiltInStablehlo(word.text) &&
             opNames.isForeign(word.text, "");
    if (op && after.is('=') && hlo::isNewerClause(word.text, *op))
      return true;
    return hlo::isNewerKeyword(word.text) &&
           isInPlaceOfKeyword(before, word, after,
                              before.range() == statement.opName);
  };
  OpenBrackets open;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    open.pass(token, index);
    if (token.kind == TokenKind::Word && index &&
        token.begin >= statement.opName.end &&
        (open.size() ? holdsKeywords(tokens, open.getPlaces().back(), opNames)
                     : op.has_value()) &&
        isNewer(index))
      return true;
  }
  return hasByteForEachBit(tokens, text);
}

bool tlsp::hasNewerProperty(const Statement &statement, StringRef text,
                            OpNames &opNames) {
  StringRef name = statement.opName.in(text);
  if (!name.consume_front("\"") || !opNames.isBuiltInStablehlo(name))
    return false;
  auto op = opNames.find(name.drop_back(), "");
  Lexer lexer(text, {statement.opName.end, Offset(text.size())});
  skipBrackets(lexer, lexer.nextCode());
  if (!op || !lexer.nextCode().is('<') || !lexer.nextCode().is('{'))
    return false;
  bool isKey = true;
  for (Token token;
       (token = lexer.nextCode()).kind != TokenKind::End && !token.is('}');
       isKey = token.is(',')) {
    if (isKey && token.kind == TokenKind::Word &&
        hlo::isNewerProperty(token.text, *op))
      return areBalanced(getOwnTokens(statement, text));
    if (isOpener(token))
      skipBrackets(lexer, token);
  }
  return false;
}
