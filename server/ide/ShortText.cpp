#include "server/ide/ShortText.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace tlsp;
using llvm::StringRef;

std::string tlsp::shorten(StringRef text, size_t maxSize) {
  if (text.size() <= maxSize)
    return text.str();
  while (maxSize > 0 && (text[maxSize] & 0xC0) == 0x80)
    --maxSize;
  return (text.take_front(maxSize) + "…").str();
}

std::string tlsp::squeeze(StringRef text, size_t maxSize) {
  // Enough for any layout, and far less than a line of weights.
  Lexer lexer(text.take_front(maxSize * 50));
  std::string line;
  Token last;
  for (Token token = lexer.nextCode();
       token.kind != TokenKind::End && line.size() <= maxSize;
       last = token, token = lexer.nextCode()) {
    bool hugs = token.startsLine && (last.is('(') || token.is(')'));
    if (!line.empty() && last.end() != token.begin && !hugs)
      line += ' ';
    line += token.text;
  }
  return shorten(line, maxSize);
}

template <typename Element>
static std::string spellElement(Element element) {
  constexpr int maxElements = 32;
  constexpr size_t maxSize = 1000;
  int64_t maxParts = 2000;
  if (!hasFewParts(element, maxParts))
    return "…";
  mlir::AsmState state(
      element.getContext(),
      mlir::OpPrintingFlags().elideLargeElementsAttrs(maxElements));
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  element.print(stream, state);
  return shorten(respellForeign(printed), maxSize);
}

std::string tlsp::spellBriefly(mlir::Type type) { return spellElement(type); }

std::string tlsp::spellBriefly(mlir::Attribute attribute) {
  return spellElement(attribute);
}

bool tlsp::mayPrintWithin(mlir::Operation *op, uint64_t maxBytes, bool nested) {
  constexpr uint64_t bytesPerPart = 4;
  int64_t budget = maxBytes / bytesPerPart;
  auto add = [&](mlir::Operation *each) {
    hasFewParts(each->getAttrDictionary(), budget);
    for (mlir::Type type : each->getOperandTypes())
      hasFewParts(type, budget);
    for (mlir::Type type : each->getResultTypes())
      hasFewParts(type, budget);
  };
  nested ? op->walk(add) : add(op);
  return budget >= 0;
}

std::string tlsp::count(size_t number, StringRef noun) {
  return (llvm::Twine(number) + " " + noun + (number == 1 ? "" : "s")).str();
}

std::string tlsp::rewordRefusal(StringRef reason) {
  constexpr size_t maxSize = 300;
  // Names in camel case, calls, scopes, and the words of generated matchers.
  static const llvm::Regex internal("[a-z][A-Z]|[a-z]\\(\\)|::|"
                                    "failed to satisfy constraint|^Operands '");
  if (internal.match(reason))
    return "";
  std::string clause = shorten(reason.trim().rtrim('.'), maxSize);
  llvm::erase(clause, '`');
  if (clause.size() > 1 && llvm::isLower(clause[1]))
    clause[0] = llvm::toLower(clause[0]);
  return clause;
}
